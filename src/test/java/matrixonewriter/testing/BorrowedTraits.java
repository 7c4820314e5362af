package matrixonewriter.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Trait;

/**
 * Has the packaged plugin treat MySQL as if it had some of MatrixOne's traits, so that the code for
 * them runs where there is no MatrixOne. A way around a fault must do no harm on a server without
 * it.
 */
public final class BorrowedTraits implements AutoCloseable {
  private final List<Set<Object>> changed = new ArrayList<>();
  private final Object mysql;

  @SuppressWarnings("unchecked")
  public BorrowedTraits(List<Trait> traits) throws Exception {
    ClassLoader plugin = TestHost.loader();
    mysql = plugin.loadClass(Dialect.class.getName()).getField(Dialect.MYSQL_8.name()).get(null);
    Class<?> type = plugin.loadClass(Trait.class.getName());
    java.lang.reflect.Field holders = type.getDeclaredField("dialects");
    holders.setAccessible(true);
    for (Trait trait : traits) {
      Set<Object> dialects = (Set<Object>) holders.get(type.getField(trait.name()).get(null));
      if (dialects.add(mysql)) {
        changed.add(dialects);
      }
    }
  }

  @Override
  public void close() {
    changed.forEach(dialects -> dialects.remove(mysql));
  }
}
