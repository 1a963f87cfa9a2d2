import java.lang.instrument.Instrumentation;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.*;
import java.util.concurrent.*;

/** Builds objects, prints their sizes from Instrumentation, and waits to be dumped. */
public class Subjects {
  static Instrumentation jvm;
  static sun.misc.Unsafe unsafe;
  static Object variety, shop, cached, hidden;
  static byte[] common = new byte[50_000];
  static Map<String, Session> sessions = new HashMap<>();
  static Session admin = new Session();

  static class Flag { boolean a; }
  static class FlagThenRef extends Flag { Object ref = new int[3]; }
  static class Mixed extends FlagThenRef { long c; short d; Object other = "other"; }
  static class Filler extends Mixed { byte e; int f; }
  static class Variety { Object[] items; }
  static class Order { String sku; long[] prices = new long[20]; }
  static class Shop { List<Order> orders = new ArrayList<>(); Map<String, Order> index = new LinkedHashMap<>(); Object[] slots = new Object[50]; }
  static class Session { byte[] own = new byte[1000], shared = common; }
  static class Cached { Object weak = new WeakReference<>(common), soft = new SoftReference<>(new byte[300_000]), type = String.class, loader = Subjects.class.getClassLoader(); }
  /** One blank instance of each JDK class to which the VM adds fields or padding. */
  static class Hidden { Object[] items; }

  public static void premain(String arguments, Instrumentation instrumentation) {
    jvm = instrumentation;
  }

  public static void main(String[] arguments) throws Exception {
    Field theUnsafe = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    theUnsafe.setAccessible(true);
    unsafe = (sun.misc.Unsafe) theUnsafe.get(null);
    buildObjects();
    StringJoiner json = new StringJoiner(",", "{", "}");
    for (Object root : Arrays.asList(variety, shop, cached, hidden)) {
      json.add("\"" + root.getClass().getSimpleName() + "\":" + formatSizesByClass(Arrays.asList(root)));
    }
    List<Object> all = new ArrayList<>(sessions.values());
    all.add(admin);
    json.add("\"Session\":" + formatSizesByClass(all));
    json.add("\"common\":" + jvm.getObjectSize(common));
    all = null;
    System.out.println(json);
    System.in.read();
  }

  static void buildObjects() throws Exception {
    List<Object> items = new ArrayList<>(Arrays.asList(new Object(), new Flag(), new FlagThenRef(), new Mixed(), new Filler(),
        new String("latin"), new String("\u4e16\u754c"), new BigDecimal("1234567890123456789012.5"), new Date(0), 1e300, new int[2][3]));
    for (int length : new int[] {0, 1, 2, 3, 5, 10_001, 700_000}) {
      Collections.addAll(items, new boolean[length], new byte[length], new char[length], new short[length],
          new int[length], new float[length], new long[length], new double[length], new String[length]);
    }
    for (Map<Object, Object> map : Arrays.<Map<Object, Object>>asList(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(),
        new ConcurrentHashMap<>(), new Hashtable<>(), new IdentityHashMap<>(), new ConcurrentSkipListMap<>())) {
      // Equal hashes make a bucket into a tree.
      for (long i = 0; i < 300; i++) map.put(i % 2 == 0 ? i << 32 | i : i, "value " + i);
      map.entrySet();
      items.add(map);
    }
    for (Collection<Object> list : Arrays.<Collection<Object>>asList(new LinkedList<>(), new ArrayDeque<>(), new HashSet<>(),
        new TreeSet<>(), new PriorityQueue<>(), new LinkedBlockingQueue<>(), new CopyOnWriteArrayList<>())) {
      for (int i = 0; i < 300; i++) list.add(i);
      items.add(list);
    }
    Variety mix = new Variety();
    items.add(mix);
    mix.items = items.toArray();
    variety = mix;

    Shop store = new Shop();
    for (int i = 0; i < 500; i++) {
      Order order = new Order();
      order.sku = "SECRET-" + i;
      store.orders.add(order);
      store.index.put("key " + i, new Order());
      sessions.put("session " + i, new Session());
    }
    for (int i = 10; i < 50; i++) store.slots[i] = new byte[i == 17 ? 400_000 : 10];
    shop = store;
    cached = new Cached();

    List<Object> blanks = new ArrayList<>();
    for (String name : new String[] {"lang.Thread", "lang.VirtualThread", "lang.InternalError", "lang.Module", "lang.StackFrameInfo",
        "lang.invoke.MemberName", "lang.invoke.ResolvedMethodName", "lang.invoke.MutableCallSite",
        "lang.invoke.MethodHandleNatives$CallSiteContext", "util.TimerThread", "util.concurrent.ForkJoinWorkerThread",
        "util.concurrent.ConcurrentHashMap$CounterCell", "util.concurrent.Exchanger$Node", "util.concurrent.Exchanger$Slot",
        "util.concurrent.ForkJoinPool", "util.concurrent.ForkJoinPool$WorkQueue",
        "util.concurrent.SubmissionPublisher$BufferedSubscription", "util.concurrent.atomic.Striped64$Cell"}) {
      try {
        blanks.add(unsafe.allocateInstance(Class.forName("java." + name)));
      } catch (ClassNotFoundException notInThisJdk) {}
    }
    Hidden retainer = new Hidden();
    retainer.items = blanks.toArray();
    hidden = retainer;
  }

  /** An identity walk that stops at classes, class loaders and referents. */
  static String formatSizesByClass(List<Object> roots) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Map<String, Long> bytes = new TreeMap<>();
    for (List<Object> pending = new ArrayList<>(roots); !pending.isEmpty(); ) {
      Object next = pending.remove(pending.size() - 1);
      if (next == null || next instanceof Class || next instanceof ClassLoader || !seen.add(next)) continue;
      bytes.merge(next.getClass().getTypeName(), jvm.getObjectSize(next), Long::sum);
      if (next instanceof Object[]) pending.addAll(Arrays.asList((Object[]) next));
      for (Class<?> type = next.getClass(); type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          boolean isWeak = type == Reference.class && Arrays.asList("referent", "discovered").contains(field.getName());
          if (isWeak || field.getType().isPrimitive() || Modifier.isStatic(field.getModifiers())) continue;
          pending.add(unsafe.getObject(next, unsafe.objectFieldOffset(field)));
        }
      }
    }
    StringJoiner json = new StringJoiner(",", "{", "}");
    bytes.forEach((name, size) -> json.add("\"" + name + "\":" + size));
    return json.toString();
  }
}
