import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;
import java.util.concurrent.CountDownLatch;

/** Writes before.hprof, after.hprof and optimized.hprof into the directory in its argument. */
public class Leaks {
  static final int MB = 1_000_000, ROWS = 20_000;
  static final ThreadLocal<byte[]> BUFFER = new ThreadLocal<>();
  static Object pending, done, shapes, byName, byId, byKey, plugins, cache, perClass, chain, gr\u00f6\u00dfe\ud835\udc65;
  static Object cities, tags, prices, lists;

  static abstract class Shape {}
  static class Dot extends Shape { int x; }
  static class Picture extends Shape { byte[] pixels; Picture(int bytes) { pixels = new byte[bytes]; } }
  static class Job { long[] steps = new long[100]; }
  static class Cache { Object reference = new SoftReference<>(new byte[3 * MB]); }
  static class Link { Link next, previous; byte[] load = new byte[1000]; }
  static class Chain { Link first, last; }
  static class Key { final int shard; final String name; Key(int shard, String name) { this.shard = shard; this.name = name; } }
  static class Boxed { Long cents; }
  static class Unboxed { long cents; }
  public static class Plugin { static byte[] table = new byte[MB]; }

  public static void main(String[] arguments) throws Exception {
    List<Job> jobs = new ArrayList<>();
    for (int i = 0; i < 5000; i++) jobs.add(new Job());
    pending = jobs;
    jobs = null;
    dumpHeap(arguments[0] + "/before.hprof");

    done = pending;
    pending = null;
    fillCollections();
    retainIndirectly();
    fillRows(false);
    dumpHeap(arguments[0] + "/after.hprof");
    fillRows(true);
    dumpHeap(arguments[0] + "/optimized.hprof");
  }

  static void fillCollections() {
    List<Shape> all = new ArrayList<>();
    for (int i = 0; i < 50_000; i++) all.add(new Dot());
    for (int i = 0; i < 300; i++) all.add(new Picture(i == 17 ? 50_000 : 10_000));
    shapes = all;
    Map<Object, Object> names = new HashMap<>(), ids = new TreeMap<>(), keys = new IdentityHashMap<>();
    for (int i = 0; i < 20; i++) {
      int bytes = i == 7 ? 2 * MB : 10;
      names.put("\u4e16\u754c " + i, new byte[bytes]);
      ids.put(5_000_000_000L + i, new byte[bytes]);
      keys.put(new Key(i, "eu"), new byte[bytes]);
    }
    byName = names;
    byId = ids;
    byKey = keys;
    Chain both = new Chain();
    both.first = both.last = new Link();
    for (int i = 1; i < 1000; i++) {
      Link link = new Link();
      link.previous = both.last;
      both.last = both.last.next = link;
    }
    chain = both;
    gr\u00f6\u00dfe\ud835\udc65 = new byte[MB];
  }

  static void retainIndirectly() throws Exception {
    URL[] path = {Leaks.class.getProtectionDomain().getCodeSource().getLocation()};
    List<ClassLoader> loaders = new ArrayList<>();
    for (int i = 0; i < 4; i++) loaders.add(Class.forName("Leaks$Plugin", true, new URLClassLoader(path, null)).getClassLoader());
    plugins = loaders;
    cache = new Cache();
    ClassValue<byte[]> values = new ClassValue<byte[]>() {
      protected byte[] computeValue(Class<?> type) { return new byte[2 * MB]; }
    };
    values.get(Dot.class);
    perClass = values;
    CountDownLatch started = new CountDownLatch(1);
    Thread thread = new Thread(() -> retainLocals(started, shapes), "worker-1");
    thread.setDaemon(true);
    thread.start();
    started.await();
  }

  /** `alsoStatic` is referenced by a local variable and by a static field. */
  static void retainLocals(CountDownLatch started, Object alsoStatic) {
    byte[] local = new byte[4 * MB];
    BUFFER.set(new byte[2 * MB]);
    started.countDown();
    try { Thread.sleep(Long.MAX_VALUE); } catch (InterruptedException stop) { System.out.println(local.length + "" + alsoStatic); }
  }

  /** With `isOptimized`, applies the remedy for each kind of waste. */
  static void fillRows(boolean isOptimized) {
    Object[] city = new Object[ROWS], tag = new Object[ROWS], price = new Object[ROWS], list = new Object[ROWS];
    for (int i = 0; i < ROWS; i++) {
      String name = new String(("SECRET city " + i % 10).toCharArray());
      city[i] = isOptimized ? name.intern() : name;
      tag[i] = isOptimized ? Collections.emptySet() : i % 2 == 0 ? new HashSet<>() : new ArrayList<>(10);
      Boxed boxed = new Boxed();
      boxed.cents = 1000L + i;
      price[i] = isOptimized ? new Unboxed() : boxed;
      ArrayList<Object> one = new ArrayList<>();
      one.add(BUFFER);
      if (isOptimized) one.trimToSize();
      list[i] = one;
    }
    cities = city;
    tags = tag;
    prices = price;
    lists = list;
  }

  static void dumpHeap(String file) throws Exception {
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(file, true);
  }
}
