package org.apache.spark

import java.lang.management.ManagementFactory
import java.util.concurrent.atomic.AtomicLong
import org.apache.spark.broadcast.Broadcast
import org.apache.spark.scheduler._
import org.apache.spark.scheduler.cluster.CoarseGrainedSchedulerBackend
import org.apache.spark.sql.{DataFrame, SparkSession}
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec
import org.apache.spark.sql.functions.broadcast
import scala.jdk.CollectionConverters._

/** Accepts an executor in a separate JVM. Local mode would share one heap, and a standalone master starts a web UI. */
class SeparateExecutorManager extends ExternalClusterManager {
  def canCreate(url: String): Boolean = url == "separate"
  def createTaskScheduler(context: SparkContext, url: String): TaskScheduler = new TaskSchedulerImpl(context)
  def createSchedulerBackend(context: SparkContext, url: String, scheduler: TaskScheduler): SchedulerBackend =
    new CoarseGrainedSchedulerBackend(scheduler.asInstanceOf[TaskSchedulerImpl], context.env.rpcEnv)
  def initialize(scheduler: TaskScheduler, backend: SchedulerBackend): Unit =
    scheduler.asInstanceOf[TaskSchedulerImpl].initialize(backend)
}

case class GridRow(id: Long, name: String, payload: String, score: Int)

/** Arguments: SHAPE MODE EXECUTOR_MEMORY MAX_RESULT_SIZE ROW_COUNT... Broadcasts each size until one fails. */
object Grid {
  /** shapes.js generates rows of the same widths and entropy. No column is constant, since the optimizer would drop it. */
  def getColumns(shape: String): Seq[String] = {
    def createHex(count: Int) = (1 to count).map(seed => s"lpad(hex(xxhash64(id, $seed)), 16, '0')").mkString("concat(", ",", ")")
    val (id, payload) = shape match {
      case "repetitive" => ("id", "repeat(if(id < 0, 'w', 'x'), 200)")
      case "random" => ("id", createHex(10))
      case "mixed" => ("id * 7919", s"concat(${createHex(2)}, repeat('y', 64))")
      case "narrow" => ("id * 7919", "if(id < 0, 'y', 'z')")
    }
    Seq(s"$id id", "concat('customer-', id + 100000000) name", s"$payload payload", "int(id % 1000) score")
  }

  def startExecutor(context: SparkContext, memory: String): Process = {
    val flags = ManagementFactory.getRuntimeMXBean.getInputArguments.asScala.filterNot(_.startsWith("-Xmx"))
    val command = Seq(s"${sys.props("java.home")}/bin/java", s"-Xmx$memory") ++ flags ++ Seq(
      "-cp", sys.props("java.class.path"), "org.apache.spark.executor.CoarseGrainedExecutorBackend",
      "--driver-url", s"spark://CoarseGrainedScheduler@127.0.0.1:${context.getConf.get("spark.driver.port")}",
      "--executor-id", "1", "--hostname", "127.0.0.1", "--bind-address", "127.0.0.1", "--cores", "1",
      "--app-id", context.applicationId, "--resourceProfileId", "0")
    new ProcessBuilder(command: _*).inheritIO().start()
  }

  def broadcastRelation(spark: SparkSession, table: DataFrame, key: String): (Broadcast[_], () => Unit) = {
    val probe = spark.range(0, 2, 1, 1).selectExpr(if (key == "id") "id" else "string(id) name")
    val joined = probe.join(broadcast(table), key)
    val exchange = joined.queryExecution.executedPlan.collectFirst { case node: BroadcastExchangeExec => node }.get
    val relation = exchange.executeBroadcast[AnyRef]()
    println(s"# relationBytes ${exchange.metrics("dataSize").value}")
    (relation, () => joined.collect())
  }

  def broadcastVariable(spark: SparkSession, table: DataFrame, isKeyed: Boolean): (Broadcast[_], () => Unit) = {
    import spark.implicits._
    def collectRows() = table.as[GridRow].collect()
    val value: AnyRef = if (isKeyed) scala.collection.mutable.HashMap.from(collectRows().iterator.map(row => row.id -> row)) else collectRows()
    val variable = spark.sparkContext.broadcast(value)
    (variable, () => spark.sparkContext.parallelize(Seq(1), 1).map(_ => variable.value != null).collect())
  }

  def main(arguments: Array[String]): Unit = {
    val Array(shape, mode, executorMemory, maxResultSize, rowCounts @ _*) = arguments
    val spark = SparkSession.builder().master("separate").appName("grid")
      .config("spark.ui.enabled", "false").config("spark.sql.adaptive.enabled", "false").config("spark.log.level", "ERROR")
      .config("spark.driver.host", "127.0.0.1").config("spark.driver.bindAddress", "127.0.0.1")
      .config("spark.driver.cores", "1").config("spark.driver.maxResultSize", maxResultSize)
      .config("spark.sql.broadcastTimeout", "3000").config("spark.network.timeout", "3000s").getOrCreate()
    val context = spark.sparkContext
    val executor = startExecutor(context, executorMemory)
    executor.onExit().thenRun(() => Runtime.getRuntime.halt(4))
    val resultBytes = new AtomicLong
    context.addSparkListener(new SparkListener {
      override def onTaskEnd(end: SparkListenerTaskEnd): Unit = Option(end.taskMetrics).foreach(metrics => resultBytes.addAndGet(metrics.resultSize))
    })

    def run(rowCount: Long): Unit = {
      println(s"# rowCount $rowCount")
      resultBytes.set(0)
      val table = spark.range(0, rowCount, 1, 8).selectExpr(getColumns(shape): _*)
      val (value, readOnExecutor) =
        if (mode.startsWith("join-")) broadcastRelation(spark, table, mode.stripPrefix("join-")) else broadcastVariable(spark, table, mode == "key")
      context.listenerBus.waitUntilEmpty()
      val blocks = context.env.blockManager
      val pieces = blocks.getMatchingBlockIds(_.name.startsWith(s"broadcast_${value.id}_piece")).flatMap(blocks.getStatus)
      println(s"# resultBytes ${resultBytes.get}\n# serializedBytes ${pieces.map(status => status.memSize.max(status.diskSize)).sum}")
      readOnExecutor()
      println("# succeeded 1")
      value.destroy(blocking = true)
    }

    try for (rowCount <- rowCounts) {
      run(rowCount.toLong)
      System.gc()
      context.parallelize(Seq(1), 1).foreach(_ => System.gc())
    } catch { case error: Throwable => println(s"error ${error.toString.take(300)}") }
    finally executor.destroy()
  }
}
