import java.sql.{Date, Timestamp}

case class Customer(
    id: Long,
    email: String,
    city: String, // may be null
    zip: Option[Int],
    tier: Short,
    active: Boolean = true,
    born: Date,
    seen: Option[Timestamp],
    scores: Array[Int],
    tags: Seq[String],
    totals: Map[String, Double],
    home: Option[Address],
    photo: Array[Byte]
)

case class Address(street: String, place: (Double, String))
