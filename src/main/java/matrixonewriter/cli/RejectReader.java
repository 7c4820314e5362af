package matrixonewriter.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/** Reads a reject file one entry at a time. An entry may be spread over several lines. */
final class RejectReader implements AutoCloseable {
  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private final Path file;
  private final JsonParser parser;

  RejectReader(Path file) throws IOException {
    // The file is read more than once, which a pipe would not allow.
    if (!Files.isRegularFile(file)) {
      throw new WriterException("there is no file " + file);
    }
    this.file = file;
    parser = PARSERS.createParser(file.toFile());
  }

  /** Null at the end. */
  @Nullable RejectEntry next() {
    String start = null;
    try {
      if (parser.nextToken() == null) {
        return null;
      }
      start = place();
      return new RejectEntry(start, parser);
    } catch (JsonProcessingException e) {
      throw new WriterException((start == null ? place() : start) + ": " + e.getOriginalMessage());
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
