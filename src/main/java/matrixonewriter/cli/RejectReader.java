package matrixonewriter.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/** Reads a reject file one entry at a time. An entry may be spread over several lines. */
final class RejectReader implements AutoCloseable {
  /** Twice the largest row that a server takes, so that base64 and escapes fit. */
  private static final long MAX_ENTRY_BYTES = 128L << 20;

  /** Parsing and sending an entry makes several copies of it. */
  private static final int HEAP_SHARE = 12;

  /** Parsing a number takes time that grows with the square of its length. */
  private static final int MAX_DIGITS = 10_000;

  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNumberLength(MAX_DIGITS)
                  .build())
          .build();

  private final Path file;
  private final EntryLimit input;
  private final JsonParser parser;

  RejectReader(Path file) throws IOException {
    // The file is read more than once, which a pipe would not allow.
    if (!Files.isRegularFile(file)) {
      throw new WriterException("there is no file " + file);
    }
    this.file = file;
    input = new EntryLimit(Files.newInputStream(file));
    parser = PARSERS.createParser(input);
  }

  /** Stops an entry that is too large before it has filled the heap. */
  private static final class EntryLimit extends FilterInputStream {
    private final long limit =
        Math.min(MAX_ENTRY_BYTES, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
    private long entryBytes;

    EntryLimit(InputStream file) {
      super(file);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      if (entryBytes > limit) {
        throw new StreamConstraintsException(
            "the entry is larger than "
                + (limit >> 20)
                + " MiB, which is "
                + (limit == MAX_ENTRY_BYTES
                    ? "the limit"
                    : "a twelfth of the heap; with a larger -Xmx the limit is "
                        + (MAX_ENTRY_BYTES >> 20)
                        + " MiB"));
      }
      int count = in.read(target, offset, length);
      entryBytes += count;
      return count;
    }
  }

  /** Null at the end. */
  @Nullable RejectEntry next() {
    String start = null;
    input.entryBytes = 0;
    try {
      if (parser.nextToken() == null) {
        return null;
      }
      start = place();
      return new RejectEntry(start, parser);
    } catch (JsonProcessingException e) {
      // The parser's word on a limit ends with the name of its own setting.
      String problem = e.getOriginalMessage().replaceFirst(", from `Stream.*`", "");
      throw new WriterException((start == null ? place() : start) + ": " + problem);
    } catch (IOException e) {
      throw new WriterException("reading " + file + " failed", e);
    }
  }

  private String place() {
    return file + ", line " + parser.currentLocation().getLineNr();
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }
}
