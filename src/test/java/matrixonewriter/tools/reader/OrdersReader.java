package matrixonewriter.tools.reader;

import com.alibaba.datax.common.plugin.RecordSender;
import com.alibaba.datax.common.spi.Reader;
import com.alibaba.datax.common.util.Configuration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A DataX reader that makes up orders, so that a benchmark times the writer and not a source. Its
 * parameters are {@code rows}, and those that {@link Orders} lists. It may use nothing but DataX.
 */
public final class OrdersReader extends Reader {
  /** Gives each task one range of the rows. */
  public static final class Job extends Reader.Job {
    @Override
    public void init() {}

    @Override
    public List<Configuration> split(int advice) {
      Map<?, ?> given = (Map<?, ?>) getPluginJobConf().getInternal();
      long rows = Orders.number(given, "rows", 0);
      long tasks = Orders.number(given, "tasks", advice);
      List<Configuration> slices = new ArrayList<>();
      for (long task = 0; task < tasks; task++) {
        Map<String, Object> slice = new HashMap<>();
        given.forEach((key, value) -> slice.put(key.toString(), value));
        slice.put("from", rows * task / tasks);
        slice.put("to", rows * (task + 1) / tasks);
        slices.add(Configuration.from(slice));
      }
      return slices;
    }

    /** Linux keeps the most memory that the process has held. */
    @Override
    public void destroy() {
      try (Stream<String> status = Files.lines(Paths.get("/proc/self/status"))) {
        status.filter(line -> line.startsWith("VmHWM")).forEach(System.out::println);
      } catch (IOException e) {
        System.out.println("This system does not tell the peak memory");
      }
    }
  }

  /** Sends its range in order. */
  public static final class Task extends Reader.Task {
    @Override
    public void init() {}

    @Override
    public void startRead(RecordSender sender) {
      Map<?, ?> slice = (Map<?, ?>) getPluginJobConf().getInternal();
      Orders orders = new Orders(slice);
      long end = Orders.number(slice, "to", 0);
      for (long order = Orders.number(slice, "from", 0); order < end; order++) {
        sender.sendToWriter(orders.fill(sender.createRecord(), order));
      }
    }

    @Override
    public void destroy() {}
  }
}
