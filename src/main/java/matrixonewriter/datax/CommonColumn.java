package matrixonewriter.datax;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.value.DateFormats;
import matrixonewriter.value.Moment;
import org.slf4j.LoggerFactory;

/**
 * The job's {@code common.column} date formats. DataX offers them only through a parser that takes
 * 30 February for 2 March, so the patterns themselves are read from it.
 */
final class CommonColumn {
  private CommonColumn() {}

  static DateFormats dateFormats() {
    Map<Moment.Part, String> formats = new EnumMap<>(Moment.Part.class);
    List<String> extra = new ArrayList<>();
    try {
      formats.put(Moment.Part.DATETIME, (String) setting("datetimeFormat"));
      formats.put(Moment.Part.DATE, (String) setting("dateFormat"));
      formats.put(Moment.Part.TIME, (String) setting("timeFormat"));
      ((List<?>) setting("extraFormats")).forEach(format -> extra.add(String.valueOf(format)));
    } catch (ReflectiveOperationException e) {
      LoggerFactory.getLogger(CommonColumn.class).debug("This host has no common.column formats");
    }
    return new DateFormats(formats, extra);
  }

  private static Object setting(String name) throws ReflectiveOperationException {
    Field field =
        Class.forName("com.alibaba.datax.common.element.StringCast").getDeclaredField(name);
    field.setAccessible(true);
    return field.get(null);
  }
}
