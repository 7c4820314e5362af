package matrixonewriter.tools.reader;

import com.alibaba.datax.common.plugin.RecordSender;
import com.alibaba.datax.common.spi.Reader;
import com.alibaba.datax.common.util.Configuration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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

    @Override
    public void destroy() {}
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
