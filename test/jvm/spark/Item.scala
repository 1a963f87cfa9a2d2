case class Item(id: Long, name: String, category: String, country: String, price: Double, stock: Option[Int])
