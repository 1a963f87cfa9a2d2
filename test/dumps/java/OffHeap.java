import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** Writes a dump to the path in its argument, and prints the bytes of the JVM's direct buffer pool. */
public class OffHeap {
  static final int MIB = 1 << 20;
  static final List<Object> slices = new ArrayList<>(), views = new ArrayList<>();
  static ByteBuffer shared, freed, mapped;

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 8; i++) slices.add(ByteBuffer.allocateDirect(MIB).slice());
    shared = ByteBuffer.allocateDirect(3 * MIB);
    for (int i = 0; i < 20_000; i++) views.add(i % 2 == 0 ? shared.asReadOnlyBuffer() : shared.asIntBuffer());
    freed = ByteBuffer.allocateDirect(5 * MIB);
    freeBuffer(freed);
    try (FileChannel channel = FileChannel.open(Files.write(Paths.get(args[0] + ".bin"), new byte[MIB]))) {
      mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, MIB);
    }
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[0], true);
    for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
      if (pool.getName().equals("direct")) System.out.println(pool.getTotalCapacity());
    }
  }

  static void freeBuffer(ByteBuffer buffer) throws Exception {
    Field field = buffer.getClass().getDeclaredField("cleaner");
    field.setAccessible(true);
    Method clean = field.getType().getMethod("clean");
    clean.setAccessible(true);
    clean.invoke(field.get(buffer));
  }
}
