package matrixonewriter.write;

import java.util.Arrays;

/** Hashes of a batch's key values, to tell cheaply that no two rows share one. */
final class KeyHashes {
  private static final long MIX = 0x9E3779B97F4A7C15L;

  private long[] slots = new long[256];
  private int count;
  private boolean repeated;

  /** Never zero. */
  static long hash(byte[] bytes, int from, int to) {
    long hash = 1;
    for (int at = from; at < to; at++) {
      hash = combine(hash, bytes[at]);
    }
    return hash | Long.MIN_VALUE;
  }

  /**
   * The last part is not mixed in, so rising keys get neighbouring slots, which are in the CPU's
   * cache.
   */
  static long combine(long hash, long more) {
    long mixed = (hash + 1) * MIX;
    return (mixed ^ (mixed >>> 29)) + more;
  }

  void add(long hash) {
    if (count * 2 >= slots.length) {
      long[] old = slots;
      slots = new long[old.length * 2];
      for (long known : old) {
        if (known != 0) {
          place(known);
        }
      }
    }
    // Zero marks a free slot.
    place(hash | Long.MIN_VALUE);
    count++;
  }

  private void place(long hash) {
    int slot = slotOf(hash);
    repeated |= slots[slot] == hash;
    slots[slot] = hash;
  }

  private int slotOf(long hash) {
    int slot = (int) hash & (slots.length - 1);
    while (slots[slot] != 0 && slots[slot] != hash) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  /** Never false where a key repeats. */
  boolean mayRepeat() {
    return repeated;
  }

  /** Never false where the two have a key in common. */
  boolean mayShareWith(KeyHashes other) {
    for (long hash : slots) {
      if (hash != 0 && other.slots[other.slotOf(hash)] == hash) {
        return true;
      }
    }
    return false;
  }

  long bytes() {
    return 4L * Long.BYTES * count;
  }

  void clear() {
    Arrays.fill(slots, 0);
    count = 0;
    repeated = false;
  }
}
