package matrixonewriter.migration;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.source.SourceTable;

/**
 * Tables are related if a chain of foreign keys, in either direction, leads from one to the other.
 */
final class RelatedTables {
  private RelatedTables() {}

  /** The groups of related tables, in the order of their first. */
  static Collection<List<SourceTable>> groups(List<SourceTable> tables) {
    Map<String, String> leaders = new HashMap<>();
    tables.forEach(table -> leaders.put(table.name, table.name));
    for (SourceTable table : tables) {
      for (ForeignKey key : table.table.visibleForeignKeys()) {
        if (leaders.containsKey(key.parent.name())) {
          leaders.put(leader(table.name, leaders), leader(key.parent.name(), leaders));
        }
      }
    }
    return tables.stream()
        .collect(groupingBy(table -> leader(table.name, leaders), LinkedHashMap::new, toList()))
        .values();
  }

  private static String leader(String table, Map<String, String> leaders) {
    String leader = table;
    while (!leader.equals(leaders.get(leader))) {
      leader = requireNonNull(leaders.get(leader));
    }
    leaders.put(table, leader);
    return leader;
  }
}
