case class Invoice(number: Int, total: BigDecimal, tax: java.math.BigDecimal, serial: BigInt, lines: Vector[Long])
