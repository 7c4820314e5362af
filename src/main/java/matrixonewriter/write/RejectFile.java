package matrixonewriter.write;

import static java.util.Arrays.asList;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.value.Moment;
import org.jspecify.annotations.Nullable;

/** A job's rejected rows as JSON lines. docs/operations.md fixes the format. */
public final class RejectFile {
  public final Path path;
  private final String jobId;
  private final JsonGenerator json;
  private long count;

  /** Creates the file at once, which proves that the folder can be written to. */
  public RejectFile(String folder, String jobId) {
    this.jobId = jobId;
    try {
      path = Files.createDirectories(Paths.get(folder)).resolve(jobId + ".jsonl").toAbsolutePath();
      if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.createFile(
            path,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      } else {
        Files.createFile(path);
      }
      // Unlike a channel, this stream stays open when a stopped task is interrupted.
      json =
          new JsonFactory()
              .setRootValueSeparator(null)
              .createGenerator(new FileOutputStream(path.toFile()));
    } catch (IOException | InvalidPathException e) {
      throw new WriterException("rejectDir '" + folder + "' cannot be written to", e);
    }
  }

  public synchronized void add(TableName table, List<String> columns, Rejection rejection) {
    List<@Nullable Object> values = asList(rejection.values);
    try {
      json.writeStartObject();
      json.writeStringField("job_id", jobId);
      json.writeStringField("table", table.toString());
      json.writeStringField("reason", rejection.reason);
      json.writeObjectFieldStart("row");
      for (int index = 0; index < Math.min(columns.size(), values.size()); index++) {
        json.writeObjectField(columns.get(index), plain(values.get(index)));
      }
      json.writeEndObject();
      json.writeArrayFieldStart("base64");
      for (int index = 0; index < Math.min(columns.size(), values.size()); index++) {
        if (values.get(index) instanceof byte[]) {
          json.writeString(columns.get(index));
        }
      }
      json.writeEndArray();
      if (values.size() > columns.size()) {
        json.writeArrayFieldStart("extra");
        for (Object value : values.subList(columns.size(), values.size())) {
          json.writeObject(plain(value));
        }
        json.writeEndArray();
      }
      json.writeEndObject();
      json.writeRaw('\n');
      // Line by line, so that even a killed job leaves whole lines for all that it reported.
      json.flush();
      count++;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Dates are written as text. A number that decimalSeparator must not read stays a number. */
  private static @Nullable Object plain(@Nullable Object value) {
    return value instanceof Moment ? value.toString() : value;
  }

  /** A job that rejected nothing leaves no file. */
  public synchronized void close() {
    try {

      json.close();
      if (count == 0) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** For rows that will be reported again. */
  public synchronized void delete() {
    count = 0;
    close();
  }

  private WriterException failure(IOException cause) {
    return new WriterException("writing the reject file " + path + " failed", cause);
  }
}
