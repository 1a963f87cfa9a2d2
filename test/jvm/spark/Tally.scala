case class Tally(id: Int, counts: Map[String, Long])
