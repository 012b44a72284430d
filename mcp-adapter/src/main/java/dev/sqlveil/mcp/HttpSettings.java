package dev.sqlveil.mcp;

import java.net.InetSocketAddress;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an {@link HttpToolServer} was built with. Hosts and origins are in lower case. */
record HttpSettings(
    InetSocketAddress address,
    List<Token> tokens,
    Set<String> hosts,
    Set<String> origins,
    boolean stateless,
    int maxSessions,
    Duration sessionIdle,
    @Nullable Tls tls,
    String version) {

  record Token(String user, String secret, Toolbox toolbox) {
    @Override
    public String toString() {
      return user;
    }
  }

  record Tls(KeyStore store, String password) {
    @Override
    public String toString() {
      return "TLS";
    }
  }
}
