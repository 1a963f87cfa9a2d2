import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import javax.management.ObjectName;

/** Parks virtual threads, prints the JVM's class histogram, and writes a dump to the path in its argument. */
public class VirtualThreads {
  static final int REQUEST_COUNT = 300, SESSION_COUNT = 40;
  static final CountDownLatch started = new CountDownLatch(REQUEST_COUNT + SESSION_COUNT), never = new CountDownLatch(1);

  static int park(int depth, int localBytes) {
    if (depth > 0) return park(depth - 1, localBytes) + depth;
    byte[] local = new byte[localBytes];
    started.countDown();
    try { never.await(); } catch (InterruptedException ignored) {}
    return local.length;
  }

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < REQUEST_COUNT; i++) {
      int depth = i % 37, localBytes = i == 7 ? 2_000_000 : 1000;
      Thread.ofVirtual().name("request-" + i).start(() -> park(depth, localBytes));
    }
    for (int i = 0; i < SESSION_COUNT; i++) {
      Thread.ofVirtual().name("user " + "x".repeat(i)).start(() -> park(0, 1000));
    }
    started.await();
    Thread.sleep(500);
    System.out.println(ManagementFactory.getPlatformMBeanServer().invoke(
        new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
        new Object[] {new String[0]}, new String[] {String[].class.getName()}));
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[0], true);
  }
}
