import org.apache.spark.SparkConf
import org.apache.spark.sql.{DataFrame, Dataset, Encoder, SparkSession}
import org.apache.spark.sql.catalyst.expressions.UnsafeRow
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec
import org.apache.spark.sql.functions.broadcast
import scala.reflect.ClassTag

package org.apache.spark {
  object Pages {
    def bytes(memory: Long, cores: Int): Long =
      org.apache.spark.memory.UnifiedMemoryManager(new SparkConf().set("spark.testing.memory", memory.toString), cores).pageSizeBytes
  }
}

case class UnboxedItem(id: Long, name: String, category: String, country: String, price: Double, stock: Int)

/** Prints real Spark's sizes for the tables in the working directory, as `name NAME` and then `size BYTES`. */
object Job {
  val spark = SparkSession.builder().master("local[2]")
    .config("spark.ui.enabled", "false").config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.session.timeZone", "UTC")
    .config("spark.driver.host", "127.0.0.1").config("spark.driver.bindAddress", "127.0.0.1").getOrCreate()
  import spark.implicits._

  def printSize(name: String, bytes: Long): Unit = println(s"name $name\nsize $bytes")

  def printDeepSize(name: String, value: AnyRef): Unit = {
    println(s"name $name")
    Oracle.printSize(value)
  }

  def read[T](name: String)(implicit encoder: Encoder[T]): Dataset[T] =
    spark.read.schema(encoder.schema).option("mode", "FAILFAST").json(s"$name.jsonl").as[T]

  def printCollected[T: ClassTag](name: String, table: Dataset[T], keys: (String, T => Any)*): Unit = {
    printDeepSize(name, table.collect())
    printSize(s"$name rows", table.queryExecution.toRdd.map(_.asInstanceOf[UnsafeRow].getSizeInBytes.toLong).reduce(_ + _))
    for ((column, key) <- keys) {
      val pairs = table.collect().map(row => key(row) -> row)
      printDeepSize(s"$name key $column", scala.collection.mutable.HashMap.from(pairs))
      printDeepSize(s"$name trie $column", pairs.toMap)
    }
  }

  /** Prints what Spark shows as the exchange's data size. */
  def join(name: String, table: DataFrame, columns: String*): Unit = for (keys <- columns) {
    val key = keys.split(",").toSeq
    val joined = table.select(key.head, key.tail: _*).join(broadcast(table), key)
    val exchange = joined.queryExecution.executedPlan.collectFirst { case node: BroadcastExchangeExec => node }.get
    exchange.executeBroadcast[AnyRef]()
    printSize(s"$name join $keys", exchange.metrics("dataSize").value)
  }

  def main(arguments: Array[String]): Unit = {
    spark.sparkContext.setLogLevel("ERROR")
    printCollected[Item]("items", read[Item]("items"), "id" -> (_.id), "name" -> (_.name))
    join("items", read[Item]("items").toDF(), "id", "name", "category", "stock")
    printCollected[Customer]("customers", read[Customer]("customers"), "id" -> (_.id), "email" -> (_.email))
    join("customers", read[Customer]("customers").toDF(), "id", "email", "city", "zip", "zip,tier", "id,tier", "born")
    printCollected[Invoice]("invoices", read[Invoice]("invoices"))
    join("invoices", read[Invoice]("invoices").toDF(), "number")
    printCollected[Tally]("tallies", read[Tally]("tallies"))
    val items = read[Item]("items").collect()
    printDeepSize("items waste category", items.map(item => item.copy(category = item.category.intern())))
    printDeepSize("items waste stock", items.map(item => UnboxedItem(item.id, item.name, item.category, item.country, item.price, item.stock.getOrElse(0))))
    val settings = spark.sessionState.conf
    printSize("limit thresholdBytes", settings.autoBroadcastJoinThreshold)
    printSize("limit limitBytes", settings.maxBroadcastTableSizeInBytes)
    val planned = read[Item]("items").queryExecution.optimizedPlan.stats.sizeInBytes
    require(planned == new java.io.File("items.jsonl").length, "the planner goes by the size of the file")
    for (mebibytes <- Seq(512, 1024, 4096, 20000); cores <- Seq(1, 4, 32)) {
      printSize(s"pages $mebibytes $cores", org.apache.spark.Pages.bytes(mebibytes.toLong << 20, cores))
    }

    val sample = read[Customer]("sample").coalesce(1)
    for (codec <- Seq("none", "snappy", "gzip", "zstd", "lz4", "lz4_raw")) {
      sample.write.option("compression", codec).option("parquet.block.size", 2048).parquet(codec)
    }
    spark.stop()
  }
}
