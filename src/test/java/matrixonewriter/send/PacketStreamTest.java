package matrixonewriter.send;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PacketStreamTest {
  @Test
  void packetsKeepEveryByteAndNeverStartLikeACommand() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      byte[] data = new byte[1 + random.nextInt(400)];
      for (int at = 0; at < data.length; at++) {
        data[at] =
            at % 16 == 0 || random.nextInt(9) == 0
                ? (byte) 'x'
                : new byte[] {1, 3, 0x19}[random.nextInt(3)];
      }
      PacketStream packets = new PacketStream(new ByteArrayInputStream(data));
      ByteArrayOutputStream joined = new ByteArrayOutputStream();
      byte[] packet = new byte[40];
      for (int length = packets.read(packet); length >= 0; length = packets.read(packet)) {
        assertTrue(length > 0 && packet[0] == 'x');
        joined.write(packet, 0, length);
      }
      assertArrayEquals(data, joined.toByteArray());
    }
  }

  @Test
  void aRunLongerThanAPacketCannotBeCut() {
    byte[] ones = new byte[1 << 17];
    Arrays.fill(ones, (byte) 1);
    assertFalse(PacketStream.canCut(ones, 0, ones.length));
    ones[1 << 16] = 'x';
    assertTrue(PacketStream.canCut(ones, 0, ones.length));
  }
}
