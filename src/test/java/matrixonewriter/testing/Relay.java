package matrixonewriter.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/**
 * A loopback relay in front of the server that reads the client's packets and breaks links on cue.
 */
public final class Relay implements AutoCloseable {
  /** What happens to a packet from the client. */
  public enum Fate {
    PASS,
    /** The link is cut before the server sees it. */
    CUT,
    /** The server gets it, and the link is cut in place of the reply. */
    LOSE_REPLY,
    /**
     * Nothing more is read from the client or passed either way, and the server's end is closed.
     */
    HANG,
    /** A COMMIT reaches the server as a ROLLBACK, so the client hears OK and nothing is stored. */
    FORGET,
    /** The server does not get it; the client is asked for a local file instead. */
    ASK_FOR_FILE
  }

  /** What the judge gets for the COMMITs of the writer's storage check, which carry no rows. */
  public static final String TRIAL_COMMIT = "commit of a trial table";

  public static final String SECRET_FILE = "pom.xml";

  public final AtomicLong sent = new AtomicLong();
  public final AtomicInteger faults = new AtomicInteger();
  private final Function<String, Fate> judge;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

  /** {@code judge} gets each packet's payload, one character to a byte. */
  public Relay(Function<String, Fate> judge) throws IOException {
    this.judge = judge;
    listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    background(this::accept);
  }

  /** Gives this fate to the nth packet that holds the text. */
  public static Relay at(int nth, String text, Fate fate) throws IOException {
    AtomicInteger seen = new AtomicInteger();
    return new Relay(
        packet -> packet.contains(text) && seen.incrementAndGet() == nth ? fate : Fate.PASS);
  }

  /** Gives this fate to the first COMMIT after a packet that holds the text. */
  public static Relay atCommitAfter(String text, Fate fate) throws IOException {
    AtomicInteger stage = new AtomicInteger();
    return new Relay(packet -> {
      if (packet.contains(text)) {
        stage.compareAndSet(0, 1);
      }
      return packet.endsWith("COMMIT") && stage.compareAndSet(1, 2) ? fate : Fate.PASS;
    });
  }

  public String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  /** Without TLS, so that the relay can read. */
  public String url(Db db) {
    return db.url(address()) + "?useSSL=false&allowPublicKeyRetrieval=true";
  }

  public int openLinks() {
    return sockets.size();
  }

  private void accept() throws IOException {
    String[] server = TestServer.get().address.split(":", 2);
    while (true) {
      Socket client = listener.accept();
      Socket upstream = new Socket(server[0], Integer.parseInt(server[1]));
      client.setTcpNoDelay(true);
      upstream.setTcpNoDelay(true);
      sockets.add(client);
      AtomicReference<Fate> fate = new AtomicReference<>(Fate.PASS);
      background(() -> toServer(client, upstream, fate));
      background(() -> toClient(upstream, client, fate));
    }
  }

  private void toServer(Socket client, Socket server, AtomicReference<Fate> linkFate)
      throws IOException {
    DataInputStream in = new DataInputStream(client.getInputStream());
    boolean afterTrial = false;
    try {
      for (byte[] header = new byte[4]; ; ) {
        in.readFully(header);
        int length = (header[0] & 0xFF) | (header[1] & 0xFF) << 8 | (header[2] & 0xFF) << 16;
        byte[] packet = Arrays.copyOf(header, 4 + length);
        in.readFully(packet, 4, length);
        sent.addAndGet(packet.length);
        String text = new String(packet, 4, length, ISO_8859_1);
        Fate fate = judge.apply(afterTrial && text.endsWith("COMMIT") ? TRIAL_COMMIT : text);
        afterTrial = text.contains("datax_trial_");
        faults.addAndGet(fate == Fate.PASS ? 0 : 1);
        if (fate == Fate.FORGET) {
          String payload = text.replace("COMMIT", "ROLLBACK");
          server
              .getOutputStream()
              .write(((char) payload.length() + "\0\0\0" + payload).getBytes(ISO_8859_1));
          continue;
        }
        linkFate.compareAndSet(Fate.PASS, fate);
        if (fate == Fate.CUT || fate == Fate.HANG) {
          return;
        }
        if (fate == Fate.ASK_FOR_FILE) {
          client
              .getOutputStream()
              .write(
                  ((char) (SECRET_FILE.length() + 1) + "\0\0\1\373" + SECRET_FILE)
                      .getBytes(ISO_8859_1));
        } else if (linkFate.get() != Fate.ASK_FOR_FILE) {
          server.getOutputStream().write(packet);
        } else if (length == 0) {
          // The answer is for the relay alone: an empty packet outside a load crashes MatrixOne.
          return;
        }
      }
    } finally {
      server.close();
      if (linkFate.get() != Fate.HANG) {
        hangUp(client);
      }
    }
  }

  private void toClient(Socket server, Socket client, AtomicReference<Fate> linkFate)
      throws IOException {
    byte[] chunk = new byte[1 << 16];
    try {
      for (int size;
          (size = server.getInputStream().read(chunk)) > 0 && linkFate.get() != Fate.LOSE_REPLY; ) {
        if (linkFate.get() != Fate.HANG) {
          client.getOutputStream().write(chunk, 0, size);
        }
      }
    } finally {
      if (linkFate.get() != Fate.HANG) {
        hangUp(client);
      }
    }
  }

  private void hangUp(Socket client) throws IOException {
    sockets.remove(client);
    client.close();
  }

  public void cutLinks() {
    for (Socket client : sockets) {
      quietly(() -> hangUp(client));
    }
  }

  @Override
  public void close() {
    quietly(listener::close);
    cutLinks();
  }

  private interface SocketWork {
    void run() throws IOException;
  }

  private static void background(SocketWork work) {
    Thread thread = new Thread(() -> quietly(work), "relay");
    thread.setDaemon(true);
    thread.start();
  }

  private static void quietly(SocketWork work) {
    try {
      work.run();
    } catch (IOException e) {
      // A closed socket is how a relay's threads end.
    }
  }
}
