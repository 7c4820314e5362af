package matrixonewriter.datax;

import static java.util.Collections.emptyList;

import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.common.plugin.RecordReceiver;
import com.alibaba.datax.common.plugin.RecordSender;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/** Hands records from a reader's thread to a writer's, a chunk at a time and in bounded memory. */
final class RecordPipe implements RecordSender, RecordReceiver {
  private static final int CHUNK_RECORDS = 512;
  private static final int CHUNK_BYTES = 256 * 1024;
  private static final int WAITING_CHUNKS = 4;

  /** An empty chunk is the end. */
  private final BlockingQueue<List<Record>> chunks = new ArrayBlockingQueue<>(WAITING_CHUNKS);

  private final LongAdder sent;
  private List<Record> filling = new ArrayList<>();
  private long filledBytes;
  private Iterator<Record> draining = Collections.emptyIterator();
  private volatile @Nullable Throwable failure;
  private volatile boolean shut;

  RecordPipe(LongAdder sent) {
    this.sent = sent;
  }

  @Override
  public Record createRecord() {
    return new PlainRecord(new Object[0]);
  }

  @Override
  public void sendToWriter(Record record) {
    filling.add(record);
    filledBytes += record.getByteSize();
    if (filling.size() >= CHUNK_RECORDS || filledBytes >= CHUNK_BYTES) {
      flush();
    }
  }

  @Override
  public void flush() {
    if (!filling.isEmpty()) {
      sent.add(filling.size());
      put(filling);
      filling = new ArrayList<>();
      filledBytes = 0;
    }
  }

  @Override
  public void terminate() {
    flush();
    put(emptyList());
  }

  /** Ends the records with a failure, which the writer's thread then throws. */
  void fail(Throwable cause) {
    failure = cause;
    chunks.clear();
    chunks.add(emptyList());
  }

  private void put(List<Record> chunk) {
    try {
      while (!chunks.offer(chunk, 1, TimeUnit.SECONDS)) {
        if (shut) {
          throw new WriterException("the writer has stopped");
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WriterException("interrupted");
    }
  }

  @Override
  public @Nullable Record getFromReader() {
    try {
      draining = draining.hasNext() ? draining : chunks.take().iterator();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WriterException("interrupted");
    }
    Throwable cause = failure;
    if (cause != null) {
      throw new WriterException("reading the source failed", cause);
    }
    return draining.hasNext() ? draining.next() : null;
  }

  @Override
  public void shutdown() {
    shut = true;
  }
}
