package matrixonewriter.server;

import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.protocol.a.NativeConstants;
import com.mysql.cj.protocol.a.NativePacketPayload;
import com.mysql.cj.protocol.a.NativeProtocol;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query over Connector/J's protocol layer, and hands over each row's bytes as they arrive. A
 * ResultSet takes a lock and seeks three times for each value, which was a third of the commands'
 * CPU.
 */
public final class ResultPackets {
  private static final int NULL_MARK = 0xFB;

  private final NativeProtocol protocol;

  ResultPackets(NativeSession session) {
    protocol = session.getProtocol();
  }

  /** If the handler throws, the rest is read and dropped, so that the connection stays usable. */
  public static void stream(Connection jdbc, String query, RowHandler handler) throws SQLException {
    JdbcConnection connection = jdbc.unwrap(JdbcConnection.class);
    if (connection.isClosed()) {
      throw new SQLException("the connection is closed", "08003");
    }
    try {
      new ResultPackets((NativeSession) connection.getSession())
          .read(new SqlBuffer().sql(query), handler);
    } catch (CJException e) {
      throw Fault.plain(SQLExceptionsMapping.translateException(e));
    }
  }

  /** Gives the first packet of the reply. */
  NativePacketPayload send(SqlBuffer sql) {
    // With query attributes, the command is followed by their count and by one set of them.
    boolean attributes = protocol.getServerSession().supportsQueryAttributes();
    sql.bytes[0] = NativeConstants.COM_QUERY;
    sql.bytes[1] = attributes ? 0 : (byte) ' ';
    sql.bytes[2] = attributes ? 1 : (byte) ' ';
    NativePacketPayload packet = new NativePacketPayload(sql.bytes);
    packet.setPosition(sql.end);
    return protocol.sendCommand(packet, false, 0);
  }

  private void read(SqlBuffer query, RowHandler handler) {
    NativePacketPayload head = send(query);
    head.setPosition(0);
    byte[] @Nullable [] row =
        new byte[(int) head.readInteger(NativeConstants.IntegerDataType.INT_LENENC)][];
    boolean endsByOk = protocol.getServerSession().isEOFDeprecated();
    for (int definition = endsByOk ? 1 : 0; definition <= row.length; definition++) {
      protocol.checkErrorMessage();
    }
    RuntimeException failure = null;
    for (NativePacketPayload packet = protocol.checkErrorMessage();
        !(endsByOk ? packet.isResultSetOKPacket() : packet.isEOFPacket());
        packet = protocol.checkErrorMessage()) {
      if (failure == null) {
        try {
          handler.take(split(packet, row));
        } catch (RuntimeException e) {
          failure = e;
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private static byte[] @Nullable [] split(NativePacketPayload packet, byte[] @Nullable [] row) {
    byte[] bytes = packet.getByteBuffer();
    int at = 0;
    for (int place = 0; place < row.length; place++) {
      int length = Byte.toUnsignedInt(bytes[at++]);
      if (length == NULL_MARK) {
        row[place] = null;
        continue;
      }
      if (length > NULL_MARK) {
        packet.setPosition(at - 1);
        length = (int) packet.readInteger(NativeConstants.IntegerDataType.INT_LENENC);
        at = packet.getPosition();
      }
      row[place] = Arrays.copyOfRange(bytes, at, at + length);
      at += length;
    }
    if (at != packet.getPayloadLength()) {
      throw new WriterException("the server sent a row that does not match its columns");
    }
    return row;
  }
}
