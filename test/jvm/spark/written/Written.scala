import java.nio.file.{Files, Path, Paths}
import org.apache.parquet.crypto.{ColumnEncryptionProperties, FileEncryptionProperties}
import org.apache.parquet.example.data.Group
import org.apache.parquet.example.data.simple.SimpleGroup
import org.apache.parquet.hadoop.example.ExampleParquetWriter
import org.apache.parquet.hadoop.metadata.ColumnPath
import org.apache.parquet.io.LocalOutputFile
import org.apache.parquet.schema.MessageTypeParser
import org.apache.spark.sql.{DataFrame, SparkSession}
import org.apache.spark.sql.catalyst.expressions.UnsafeRow
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec
import org.apache.spark.sql.functions.broadcast
import scala.jdk.CollectionConverters._

/** Arguments: OUTPUT_DIRECTORY ROW_COUNT. Writes tables, reads them back, and prints Spark's sizes as JSON Lines. */
object Written {
  val spark = SparkSession.builder().master("local[1]")
    .config("spark.ui.enabled", "false").config("spark.sql.adaptive.enabled", "false").config("spark.log.level", "ERROR")
    .config("spark.sql.session.timeZone", "UTC").config("spark.sql.shuffle.partitions", "1")
    .config("spark.driver.host", "127.0.0.1").config("spark.driver.bindAddress", "127.0.0.1").getOrCreate()

  def printSizes(name: String, table: DataFrame, key: String, columns: String = ""): Unit = {
    val selected = if (columns.isEmpty) table else table.selectExpr(columns.split(",").toSeq: _*)
    val keys = key.split(",").toSeq
    val plan = selected.selectExpr(keys: _*).join(broadcast(selected), keys).queryExecution.executedPlan
    val exchange = plan.collectFirst { case node: BroadcastExchangeExec => node }.get
    val relation = exchange.executeBroadcast[AnyRef]().value.getClass.getSimpleName.stripSuffix("$")
    val rows = selected.queryExecution.executedPlan.executeCollect().map(_.asInstanceOf[UnsafeRow])
    val distinctKeys = selected.selectExpr(keys: _*).na.drop().distinct().count()
    val plannerBytes = selected.queryExecution.optimizedPlan.stats.sizeInBytes
    selected.cache().count()
    val cachedBytes = spark.sparkContext.getRDDStorageInfo.map(_.memSize).sum
    selected.unpersist(true)
    val types = selected.schema.map(field => s""""${field.name}":"${field.dataType.typeName}"""").mkString(",")
    println(s"""{"table":"$name","key":"$key","columns":"$columns","types":{$types},"rowCount":${rows.length},""" +
      s""""rowBytes":${rows.map(_.getSizeInBytes.toLong).sum},"distinctKeys":$distinctKeys,"relation":"$relation",""" +
      s""""relationBytes":${exchange.metrics("dataSize").value},"plannerBytes":$plannerBytes,"cachedBytes":$cachedBytes}""")
  }

  def main(arguments: Array[String]): Unit = {
    val rowCount = arguments(1).toInt
    def getPath(name: String) = s"${arguments(0)}/$name"
    def createRows(columns: String*) = spark.range(0, rowCount, 1, 2).selectExpr(columns: _*)
    def readCsv(name: String) = spark.read.option("header", true).option("inferSchema", true).csv(getPath(name))
    def readJson(name: String) = spark.read.json(getPath(name))
    def readParquet(name: String) = spark.read.option("mergeSchema", true).parquet(getPath(name))
    def writeText(name: String, lines: String*) = Files.writeString(Paths.get(getPath(name)), lines.mkString("", "\n", "\n"))
    /** Replaces the random part of each file name, or with `isHive` the whole name, and removes checksums. */
    def renameFiles(name: String, isHive: Boolean = false): String = {
      val files = Files.walk(Paths.get(getPath(name))).iterator.asScala.filter(Files.isRegularFile(_)).toSeq.sorted(Ordering.by[Path, String](_.toString))
      for ((file, index) <- files.zipWithIndex; fileName = file.getFileName.toString) {
        if (!fileName.startsWith("part-")) Files.delete(file)
        else Files.move(file, file.resolveSibling(if (isHive) f"$index%06d_0" else s"part-$index" + fileName.replaceFirst(".*c000", "")))
      }
      name
    }
    def writeParquet(name: String, table: DataFrame): DataFrame = {
      table.write.option("compression", "zstd").parquet(getPath(name))
      readParquet(renameFiles(name))
    }

    val city = "element_at(array('Oslo', 'São Paulo', 'Київ', '北京', null), int(id % 5) + 1) city"
    val region = "element_at(array('a/b=c', '50% off: 北京', null), int(id % 3) + 1) region"
    createRows("id", city, region, "2020 + int(id div 3 % 2) year", "date'2024-05-06' day").coalesce(1)
      .write.partitionBy("region", "year", "day").parquet(getPath("partitioned"))
    printSizes("partitioned", readParquet(renameFiles("partitioned")), "id")
    printSizes("partitioned", readParquet("partitioned"), "year", "region,year")

    createRows("id", city, "id % 2 * 1.5 rate", "5000000000 shop").coalesce(1).write.partitionBy("rate", "shop").json(getPath("partitioned-json"))
    printSizes("partitioned-json", readJson(renameFiles("partitioned-json")), "city")

    val encodings = writeParquet("encodings", spark.range(0, 12L * rowCount.min(2000), 1, 1).selectExpr(
      "id", "int(id div 500) run", "int(id % 40) * 100000 code", "if(id % 7 = 0, null, id % 3 = 0) flag", "smallint(id % 9) small", city,
      "double(id % 10) ratio", "cast(id % 50 as decimal(9, 2)) price", "date_add(date'2020-01-01', int(id % 90)) day",
      "timestamp_seconds(1600000000 + id div 100) seen", "binary(string(id % 10)) data"))
    printSizes("encodings", encodings, "id")
    for (columns <- Seq("run", "code", "flag", "city,small", "day,seen")) printSizes("encodings", encodings, columns.split(",")(0), columns)

    val csvRows = createRows("lpad(string(id % 900), 5, '0') zip", "concat('C:\\\\a, \"b\"\\\\', id, '\\\\') path", "concat('d\\\\', id) bare",
      city, "id % 7 = 0 active", "if(id % 4 = 0, '', null) blank", "timestamp_millis(1600000000000 + id) seen")
    for (codec <- Seq("none", "gzip", "deflate", "snappy", "lz4", "bzip2")) {
      (if (codec == "gzip") csvRows else csvRows.where("zip < '00040'")).write.option("header", true).option("compression", codec).csv(getPath(s"csv-$codec"))
      printSizes(s"csv-$codec", readCsv(renameFiles(s"csv-$codec", isHive = codec == "none")), "zip")
    }
    printSizes("csv-gzip", readCsv("csv-gzip"), "seen", "seen,city")

    writeText("inferred.csv",
      "zip,missing,wide,huge,whole,exponent,grouped,flag,padded,special,day,seen,dayThenTime,german,clock,month,signed,empty,suffix,quoted",
      "01234,1,1,1,1.0,1e3,\"1,234\",True, 12,NaN,2024-05-06,2024-05-06 07:08:09,2024-05-06,26.05.2024,12:30:00,2024-05,+49301234,,12d,\"7\"",
      "75001,NA,3000000000,123456789012345678901,2.0,2E2,5,FALSE,13 ,-Inf,2024-5-7,2024-05-06T07:08:09.123456+02:00,2024-05-06 07:08:09,27.05.2024,13:30:00,2024-06,-5,,3f,\"8\"",
      "10115,3,,123456789012345678902,3,3,6,,14,1.5,,2024-05-06,2024-05-07,28.05.2024,14:30:00,2024-07,7,,4,\"\"")
    for (key <- Seq("zip", "huge", "seen")) printSizes("inferred.csv", readCsv("inferred.csv"), key)

    createRows("id % 25 a", "id div 25 b", "string(date_add(date'2020-01-01', int(id % 900))) day", "array(1, 2, 3) counts", city, "double(id) whole")
      .write.option("compression", "gzip").json(getPath("json-gzip"))
    printSizes("json-gzip", readJson(renameFiles("json-gzip")), "a,b")
    printSizes("json-gzip", readJson("json-gzip"), "whole", "whole,counts")

    writeText("inferred.jsonl",
      """{"id":1,"huge":123456789012345678901,"mixed":1,"nested":{"a":1,"none":{}},"list":[1,"two"],"nothing":null,"blank":"","none":{},"wide":{""" +
        (0 until 300).map(index => s""""k$index":$index""").mkString(",") + "}}",
      """{"id":2,"huge":123456789012345678902,"mixed":{"longer than a word":[1,2]},"nested":{"b":"é"},"list":[],"blank":5,"lists":[[]],"wide":{"k1":1}}""",
      """{"id":3,"huge":3,"mixed":"2024-05-06","seen":"2024-05-06T07:08:09Z"}""")
    printSizes("inferred.jsonl", readJson("inferred.jsonl"), "huge")

    val exact = writeParquet("exact", createRows(
      "cast(1000000000000000000000 + id as decimal(38, 0)) account", "cast(9000000000000000 + id * 0.01 as decimal(18, 2)) balance",
      "timestamp_micros(1600000000000000 + id) created", "timestamp_micros(9000000000000000000 + id) distant",
      "array(cast(id as decimal(38, 2)), cast(1e30 as decimal(38, 2)), null) amounts",
      "map(named_struct('x', 1), 1, named_struct('x', 2), null) weights",
      "map(timestamp_micros(1), 'a', timestamp_micros(2), 'b') events",
      "map(cast(1e21 as decimal(38, 0)), 1, cast(1e21 as decimal(38, 0)) + 1, 2) totals", "map('__proto__', id, 'b', 1) names"))
    for (key <- Seq("account", "balance", "created", "distant")) printSizes("exact", exact, key)

    val document = """parse_json(concat('{"id":', id * 1000, ',"name":"é', repeat('n', int(id % 80)), '","tags":[1.5,true,null,{"id":1}]}')) document"""
    printSizes("variant", writeParquet("variant", createRows("id", document)), "id")

    spark.conf.set("spark.sql.parquet.writeLegacyFormat", true)
    printSizes("legacy", writeParquet("legacy", createRows("id", "array(1, 2, 3) plain", "array(1, null) nullable", "array(named_struct('a', 1)) singles",
      "array(named_struct('a', 1, 'b', 'x')) pairs", "array(array(1), array(2, 3)) lists", "map('a', array(id)) entries", "cast(id as decimal(9, 2)) price")), "id")
    spark.conf.set("spark.sql.parquet.writeLegacyFormat", false)

    createRows("id", "named_struct('a', 1) nested").coalesce(1).write.parquet(getPath("evolved"))
    createRows("id + 1000000 id", city, "named_struct('a', 1, 'b', 'x') nested").coalesce(1).write.mode("append").parquet(getPath("evolved"))
    printSizes("evolved", readParquet(renameFiles("evolved", isHive = true)), "id")

    printSizes("empty", writeParquet("empty", createRows("id", city).where("id < 0")), "id")
    /** For what Spark's own writer cannot produce. */
    def writeGroups(name: String, fields: String, encryption: FileEncryptionProperties = null)(fill: Group => Unit): Unit = {
      val schema = MessageTypeParser.parseMessageType(s"message row { required int64 id; $fields }")
      val writer = ExampleParquetWriter.builder(new LocalOutputFile(Paths.get(getPath(name)))).withType(schema).withEncryption(encryption).build()
      for (id <- 0L until 20L) {
        val row = new SimpleGroup(schema).append("id", id)
        fill(row)
        writer.write(row)
      }
      writer.close()
    }
    writeGroups("annotated.parquet", "required binary json (JSON); required binary color (ENUM); repeated int32 bare;") {
      _.append("json", """{ "spaced" : [ 1.50, 2 ],        "text": "é" }""").append("color", "RED").append("bare", 1).append("bare", 2)
    }
    printSizes("annotated.parquet", readParquet("annotated.parquet"), "id")
    writeGroups("keys-only.parquet", "required group keys (MAP) { repeated group key_value { required int32 key; } }") {
      _.addGroup("keys").addGroup("key_value").append("key", 7)
    }
    val key = Array.fill[Byte](16)(1)
    val secret = java.util.Map.of(ColumnPath.get("secret"), ColumnEncryptionProperties.builder("secret").withKey(key).build())
    writeGroups("encrypted.parquet", "required int32 secret;", FileEncryptionProperties.builder(key).build())(_.append("secret", 1))
    writeGroups("encrypted-column.parquet", "required int32 secret;",
      FileEncryptionProperties.builder(key).withPlaintextFooter().withEncryptedColumns(secret).build())(_.append("secret", 1))
    spark.stop()
  }
}
