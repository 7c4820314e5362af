package matrixonewriter.migration;

import java.util.Arrays;
import matrixonewriter.verify.Row;

/**
 * Finds the items that are in just one of two sets, in memory that grows with their number and not
 * with the sets. It is an invertible Bloom lookup table: each item is added to three cells, one set
 * is subtracted from the other, and a cell that is left with one item gives that item away.
 */
final class SetDifference {
  /** Takes an item that only one set has. */
  interface Listener {
    void accept(long key, long value, boolean inFirstSet);
  }

  private static final int PARTS = 3;

  /** A cell is a count, and the sums of its items' keys, values and check hashes. */
  private static final int CELL_LONGS = 4;

  /** Above 1.23 cells for an item, all can nearly always be found. */
  private static final double CELLS_PER_ITEM = 1.5;

  static final int BYTES_PER_ITEM = (int) (CELLS_PER_ITEM * CELL_LONGS * Long.BYTES);

  private final int partCells;
  private final long[] cells;

  /** With room for so many items that differ. */
  SetDifference(int items) {
    partCells = (int) (items * CELLS_PER_ITEM / PARTS) + 1;
    cells = new long[PARTS * partCells * CELL_LONGS];
  }

  void add(long key, long value) {
    change(key, value, 1);
  }

  private void change(long key, long value, long count) {
    long check = check(key, value);
    for (int part = 0; part < PARTS; part++) {
      int cell = cell(check, part);
      cells[cell] += count;
      cells[cell + 1] += count * key;
      cells[cell + 2] += count * value;
      cells[cell + 3] += count * check;
    }
  }

  private static long check(long key, long value) {
    return Row.mix(Row.mix(1, key), value);
  }

  private int cell(long check, int part) {
    long place = ((Row.mix(check, part) >>> Integer.SIZE) * partCells) >>> Integer.SIZE;
    return (part * partCells + (int) place) * CELL_LONGS;
  }

  /**
   * Uses this one up. Gives false if too many items differ for all to be found. {@code second} has
   * the same room.
   */
  boolean compareWith(SetDifference second, Listener differing) {
    for (int index = 0; index < cells.length; index++) {
      cells[index] -= second.cells[index];
    }
    for (boolean found = true; found; ) {
      found = false;
      for (int cell = 0; cell < cells.length; cell += CELL_LONGS) {
        long count = cells[cell];
        long key = count * cells[cell + 1];
        long value = count * cells[cell + 2];
        if ((count == 1 || count == -1) && count * cells[cell + 3] == check(key, value)) {
          differing.accept(key, value, count == 1);
          change(key, value, -count);
          found = true;
        }
      }
    }
    return Arrays.stream(cells).allMatch(sum -> sum == 0);
  }
}
