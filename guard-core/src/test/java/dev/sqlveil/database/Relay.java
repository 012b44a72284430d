package dev.sqlveil.database;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands between a driver and a test server on loopback, and can lose all that passes. */
final class Relay implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket listener = new ServerSocket(0, 0, LOOPBACK);
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private volatile boolean silent;

  private interface Io {
    void run() throws IOException;
  }

  Relay(int serverPort) throws IOException {
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            var server = new Socket(LOOPBACK, serverPort);
            sockets.addAll(List.of(client, server));
            inBackground(() -> copy(client, server));
            inBackground(() -> copy(server, client));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  void setSilent(boolean silent) {
    this.silent = silent;
  }

  private void copy(Socket from, Socket to) throws IOException {
    to.setTcpNoDelay(true);
    byte[] buffer = new byte[8192];
    for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
      if (!silent) {
        to.getOutputStream().write(buffer, 0, length);
      }
    }
    if (!silent) {
      to.close();
    }
  }

  private static void inBackground(Io work) {
    new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException e) {
                // One side has closed.
              }
            })
        .start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
