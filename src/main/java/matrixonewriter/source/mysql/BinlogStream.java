package matrixonewriter.source.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.MariadbGtidSet;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.RotateEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventHeaderV4Deserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.FormatDescriptionEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.RotateEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.protocol.command.Command;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogGtidCommand;
import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.protocol.a.NativePacketPayload;
import com.mysql.cj.protocol.a.NativeProtocol;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Sql;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceEngine;

/**
 * The binlog's events, one at a time. They come over a connection of the JDBC driver, so the URL's
 * options for TLS and for the login hold here too.
 */
final class BinlogStream {
  /** The server refuses to send from that position. */
  static final int NO_SUCH_POSITION = 1236;

  private static final int HEADER_BYTES = 19;
  private static final long HEARTBEAT_NANOS = 250_000_000;
  private static final long OFFSET_RANGE = 1L << Integer.SIZE;

  /** The flag of an event that is sent, and is not in the file at this place. */
  private static final int ARTIFICIAL = 0x20;

  /** The library would read names in the machine's character set. */
  static final class Body extends ByteArrayInputStream {
    Body(byte[] bytes, int from, int to) {
      super(new java.io.ByteArrayInputStream(bytes, from, to - from));
    }

    @Override
    public String readString(int length) throws IOException {
      return new String(read(length), UTF_8);
    }

    @Override
    public String readZeroTerminatedString() throws IOException {
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      for (int next = read(); next != 0; next = read()) {
        text.write(next);
      }
      return new String(text.toByteArray(), UTF_8);
    }
  }

  final Connection jdbc;
  String file = "";
  long offset;

  /** When the file was begun, or 0 until that is known. */
  long created;

  private final SourceConnection session;
  private final NativeProtocol protocol;
  private int checksumBytes;
  private byte[] packet = {};
  private int packetEnd;

  BinlogStream(SourceEngine engine, Connection jdbc, long silenceMillis) throws SQLException {
    this.jdbc = jdbc;
    jdbc.setNetworkTimeout(Runnable::run, (int) Math.min(Integer.MAX_VALUE, silenceMillis));
    session = new SourceConnection(engine, jdbc);
    engine.pinSession(session);
    session.execute(
        "SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE', @mariadb_slave_capability = 4,"
            + " @master_heartbeat_period = "
            + HEARTBEAT_NANOS
            + ", @source_heartbeat_period = "
            + HEARTBEAT_NANOS);
    protocol = ((NativeSession) jdbc.unwrap(JdbcConnection.class).getSession()).getProtocol();
  }

  /** The server ends any other stream of the same reader. */
  void requestFrom(long reader, String startFile, long startOffset)
      throws SQLException, IOException {
    request(new DumpBinaryLogCommand(reader, startFile, startOffset));
  }

  void requestAfter(long reader, GtidSet gtids) throws SQLException, IOException {
    if (gtids instanceof MariadbGtidSet) {
      session.execute("SET @slave_connect_state = " + Sql.literal(gtids.toString()));
      requestFrom(reader, "", 0);
    } else {
      request(new DumpBinaryLogGtidCommand(reader, "", Integer.BYTES, gtids));
    }
  }

  private void request(Command command) throws SQLException, IOException {
    byte[] bytes = command.toByteArray();
    NativePacketPayload message = new NativePacketPayload(bytes);
    message.setPosition(bytes.length);
    try {
      protocol.sendCommand(message, true, 0);
    } catch (CJException e) {
      throw SQLExceptionsMapping.translateException(e);
    }
    while (created == 0) {
      next();
    }
  }

  /** Waits for an event, and moves the position past it. An idle server sends heartbeats. */
  EventHeaderV4 next() throws SQLException, IOException {
    try {
      NativePacketPayload reply = protocol.checkErrorMessage();
      if (reply.isEOFPacket()) {
        throw new SQLException("the server has ended the binlog's stream", "08S01");
      }
      packet = reply.getByteBuffer();
      packetEnd = reply.getPayloadLength();
    } catch (CJException e) {
      throw Fault.plain(SQLExceptionsMapping.translateException(e));
    }
    EventHeaderV4 header =
        new EventHeaderV4Deserializer().deserialize(new Body(packet, 1, 1 + HEADER_BYTES));
    if (header.getEventType() == EventType.ROTATE) {
      RotateEventData next = new RotateEventDataDeserializer().deserialize(body());
      created = next.getBinlogFilename().equals(file) ? created : 0;
      file = next.getBinlogFilename();
      offset = next.getBinlogPosition();
      return header;
    }
    if (header.getEventType() == EventType.FORMAT_DESCRIPTION) {
      checksumBytes = 0;
      checksumBytes =
          new FormatDescriptionEventDataDeserializer()
              .deserialize(body())
              .getChecksumType()
              .getLength();
      created = header.getTimestamp() / 1000;
    }
    if (header.getNextPosition() > 0 && (header.getFlags() & ARTIFICIAL) == 0) {
      // A header has 32 bits of the offset, and one transaction can make a file longer.
      long forward = Math.floorMod(header.getNextPosition() - offset, OFFSET_RANGE);
      offset +=
          header.getNextPosition() > offset || forward <= header.getEventLength() ? forward : 0;
    }
    return header;
  }

  /** The last bytes of the last event's body. The library would copy them one at a time. */
  byte[] tail(int length) {
    return Arrays.copyOfRange(
        packet, packetEnd - checksumBytes - length, packetEnd - checksumBytes);
  }

  /** Of the last event. */
  Body body() {
    return new Body(packet, 1 + HEADER_BYTES, packetEnd - checksumBytes);
  }
}
