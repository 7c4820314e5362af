package matrixonewriter.tools;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A loopback relay that stands for distance. It caps what each connection sends in a second, and
 * delays both directions. As on a real network, the delay alone does not lower the rate.
 */
final class SlowLink implements AutoCloseable {
  private static final int CHUNK_BYTES = 32 << 10;
  private static final int CHUNKS_IN_FLIGHT = 128;

  /** Bytes on their way. An empty chunk ends the stream. */
  private static final class Chunk {
    final byte[] bytes;
    final long arrivalNanos;

    Chunk(byte[] bytes, long arrivalNanos) {
      this.bytes = bytes;
      this.arrivalNanos = arrivalNanos;
    }
  }

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger open = new AtomicInteger();
  private final AtomicInteger mostOpen = new AtomicInteger();
  private final long delayNanos;

  /** A {@code bytesPerSecond} of zero means no cap. */
  SlowLink(String server, int bytesPerSecond, int roundTripMillis) throws IOException {
    delayNanos = MILLISECONDS.toNanos(roundTripMillis) / 2;
    String[] hostAndPort = server.split(":", 2);
    background(() -> {
      while (true) {
        Socket client = listener.accept();
        Socket upstream = new Socket(hostAndPort[0], Integer.parseInt(hostAndPort[1]));
        mostOpen.accumulateAndGet(open.incrementAndGet(), Math::max);
        carry(client, upstream, bytesPerSecond, open::decrementAndGet);
        carry(upstream, client, 0, () -> {});
      }
    });
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  /** The most connections that were open at once. */
  int mostConnections() {
    return mostOpen.get();
  }

  private void carry(Socket from, Socket to, int cap, Runnable atEnd) throws IOException {
    to.setTcpNoDelay(true);
    BlockingQueue<Chunk> inFlight = new ArrayBlockingQueue<>(CHUNKS_IN_FLIGHT);
    background(() -> {
      try {
        return depart(from, cap, inFlight);
      } finally {
        atEnd.run();
        inFlight.put(new Chunk(new byte[0], 0));
      }
    });
    background(() -> {
      try (Socket closing = to) {
        for (Chunk chunk; (chunk = inFlight.take()).bytes.length > 0; ) {
          NANOSECONDS.sleep(chunk.arrivalNanos - System.nanoTime());
          closing.getOutputStream().write(chunk.bytes);
        }
        return null;
      }
    });
  }

  private Void depart(Socket from, int cap, BlockingQueue<Chunk> inFlight)
      throws IOException, InterruptedException {
    byte[] buffer = new byte[CHUNK_BYTES];
    long sentNanos = System.nanoTime();
    for (int size; (size = from.getInputStream().read(buffer)) > 0; ) {
      long wireNanos = cap == 0 ? 0 : SECONDS.toNanos(size) / cap;
      // A sleep may overrun by a millisecond or so. The next chunk makes up for that, and no more.
      long now = System.nanoTime();
      sentNanos = (now - sentNanos > wireNanos / 4 ? now : sentNanos) + wireNanos;
      inFlight.put(new Chunk(Arrays.copyOf(buffer, size), sentNanos + delayNanos));
      NANOSECONDS.sleep(sentNanos - now);
    }
    return null;
  }

  /** A closed socket or an interrupt is how each of these ends, so its failure is not looked at. */
  private void background(Callable<Void> work) {
    threads.submit(work);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
