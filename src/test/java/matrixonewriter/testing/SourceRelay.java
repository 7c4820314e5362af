package matrixonewriter.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A loopback relay in front of a source of any engine. It counts, cuts and freezes connections. */
public final class SourceRelay implements AutoCloseable {
  /** Called before a chunk is passed on, one character to a byte. */
  public interface Cue {
    void at(SourceRelay relay, String chunk, boolean toServer) throws Exception;
  }

  /** The bytes that the source has sent. */
  public final AtomicLong received = new AtomicLong();

  public final AtomicInteger mostConnections = new AtomicInteger();

  private final SourceDb source;
  private final Cue cue;
  private final ServerSocket listener;
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
  private volatile boolean frozen;

  public SourceRelay(SourceDb source, Cue cue) throws IOException {
    this.source = source;
    this.cue = cue;
    listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    background(() -> {
      while (true) {
        connect(listener.accept());
      }
    });
  }

  /** Does something once, when the source has sent so many bytes. */
  public static SourceRelay after(SourceDb source, long bytes, Cue action) throws IOException {
    AtomicBoolean done = new AtomicBoolean();
    return new SourceRelay(
        source,
        (relay, chunk, toServer) -> {
          if (relay.received.get() > bytes && done.compareAndSet(false, true)) {
            action.at(relay, chunk, toServer);
          }
        });
  }

  public String url() {
    return source.url().replace(":" + source.port() + "/", ":" + listener.getLocalPort() + "/");
  }

  private void connect(Socket client) throws IOException {
    Socket server = new Socket(InetAddress.getLoopbackAddress(), source.port());
    client.setTcpNoDelay(true);
    server.setTcpNoDelay(true);
    clients.add(client);
    mostConnections.accumulateAndGet(clients.size(), Math::max);
    background(() -> passOn(client, server, true));
    background(() -> passOn(server, client, false));
  }

  private Void passOn(Socket from, Socket to, boolean toServer) throws Exception {
    byte[] chunk = new byte[1 << 16];
    try (Socket reading = from;
        Socket writing = to) {
      for (int size; (size = reading.getInputStream().read(chunk)) > 0; ) {
        received.addAndGet(toServer ? 0 : size);
        cue.at(this, new String(chunk, 0, size, ISO_8859_1), toServer);
        if (!frozen) {
          writing.getOutputStream().write(chunk, 0, size);
        }
      }
      return null;
    } finally {
      clients.remove(toServer ? from : to);
    }
  }

  public void cutLinks() throws IOException {
    for (Socket client : clients) {
      client.close();
    }
  }

  /** From now on nothing is passed on, though connections stay open and new ones are accepted. */
  public void freeze() {
    frozen = true;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cutLinks();
  }

  /** A closed socket is how a relay's threads end. */
  private static void background(Callable<Void> work) {
    Thread thread = new Thread(new FutureTask<>(work), "source-relay");
    thread.setDaemon(true);
    thread.start();
  }
}
