import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.*;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import sun.misc.Unsafe;

/** Prints sizes and offsets from the running JVM. The generated subclass Cases supplies the values. */
public class Oracle {
  private static final Unsafe UNSAFE = getUnsafe();
  private static final Map<Class<?>, List<Field>> FIELDS = new HashMap<>();
  private static final Map<String, Object> POOL = new HashMap<>();
  private static Instrumentation instrumentation;

  public static void premain(String arguments, Instrumentation agentInstrumentation) {
    instrumentation = agentInstrumentation;
  }

  private static Unsafe getUnsafe() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return (Unsafe) field.get(null);
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }

  static void printSize(Object root) {
    Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Object> pending = new ArrayList<>(Collections.singleton(root));
    long bytes = 0;
    while (!pending.isEmpty()) {
      Object next = pending.remove(pending.size() - 1);
      if (next == null || next instanceof Class || !visited.add(next)) continue;
      bytes += instrumentation.getObjectSize(next);
      if (next instanceof Object[]) Collections.addAll(pending, (Object[]) next);
      for (Field field : getInstanceFields(next.getClass())) {
        if (!field.getType().isPrimitive()) pending.add(UNSAFE.getObject(next, UNSAFE.objectFieldOffset(field)));
      }
    }
    POOL.clear();
    System.out.println("size " + bytes);
  }

  static void printOffsets(Class<?> type) {
    List<Field> fields = new ArrayList<>(getInstanceFields(type));
    fields.sort(Comparator.comparingLong(field -> UNSAFE.objectFieldOffset(field)));
    StringJoiner line = new StringJoiner(" ", "offsets ", "");
    for (Field field : fields) line.add(field.getName() + "@" + UNSAFE.objectFieldOffset(field));
    System.out.println(line);
  }

  private static List<Field> getInstanceFields(Class<?> type) {
    if (type == null) return Collections.emptyList();
    if (!FIELDS.containsKey(type)) {
      List<Field> fields = new ArrayList<>(getInstanceFields(type.getSuperclass()));
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) fields.add(field);
      }
      FIELDS.put(type, fields);
    }
    return FIELDS.get(type);
  }

  static Object[] of(Object... items) {
    return items;
  }

  static Object[] generate(int count, IntFunction<Object> item) {
    Object[] items = new Object[count];
    Arrays.setAll(items, item);
    return items;
  }

  static <T extends Collection<Object>> T add(T collection, Object[] items) {
    for (Object item : items) collection.add(item);
    return collection;
  }

  static <T> T put(T map, PutFunction<T> put, Object[] pairs) {
    for (Object pair : pairs) put.apply(map, ((Object[]) pair)[0], ((Object[]) pair)[1]);
    return map;
  }

  interface PutFunction<T> {
    void apply(T map, Object key, Object value);
  }

  /** Sets fields from arguments that alternate between a name and a value. */
  static Object setFields(Object instance, Object... fields) {
    for (Field field : getInstanceFields(instance.getClass())) {
      for (int index = 0; index < fields.length; index += 2) {
        if (field.getName().equals(fields[index])) {
          UNSAFE.putObject(instance, UNSAFE.objectFieldOffset(field), fields[index + 1]);
        }
      }
    }
    return instance;
  }

  static <B> B fillBuilder(B builder, BiConsumer<B, Object> add, Object[] items) {
    for (Object item : items) add.accept(builder, item);
    return builder;
  }

  static Object getOrCreate(String id, Supplier<Object> supplier) {
    if (!POOL.containsKey(id)) POOL.put(id, supplier.get());
    return POOL.get(id);
  }

  static String repeat(String text, int count) {
    return String.join("", Collections.nCopies(count, text));
  }

  /** Returns a new String instance, not the interned literal. */
  static String copyString(String text) {
    return new String(text.toCharArray());
  }
}
