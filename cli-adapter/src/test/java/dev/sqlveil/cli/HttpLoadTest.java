package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.Prerequisites;
import dev.sqlveil.testing.Scratch;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The real server under load on loopback. {@code -Dsqlveil.load.seconds=300} makes it a soak. */
@Timeout(value = 30, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HttpLoadTest {
  private static final int SECONDS = Integer.getInteger("sqlveil.load.seconds", 0);
  private static final int CLIENTS = 64;
  private static final int SAMPLES = 5;
  private static final String JCMD =
      Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
  private static final String TOKEN = "load-test-token";

  private static TestDatabase shop;

  @TempDir Path folder;

  @BeforeAll
  static void create() {
    shop = TestDatabase.shop(Engine.POSTGRESQL);
  }

  @AfterAll
  static void drop() {
    shop.close();
  }

  @Test
  void manyClientsLoseNoReplyAndLeaveMemoryFlat() throws Exception {
    List<Long> liveKibibytes = new ArrayList<>();
    List<Long> residentKibibytes = new ArrayList<>();
    try (HttpProcess server = server()) {
      var crowd = new Crowd(CLIENTS, server.uri(), TOKEN);
      try (crowd) {
        for (int sample = 1; SECONDS > 0 && sample <= SAMPLES; sample++) {
          Thread.sleep(SECONDS * 1000L / SAMPLES);
          String pid = String.valueOf(server.process.pid());
          residentKibibytes.add(lastNumber("ps", "-o", "rss=", "-p", pid));
          liveKibibytes.add(lastNumber(JCMD, pid, "GC.class_histogram") >> 10);
        }
        crowd.awaitAnswers(500);
      }
      System.out.println(
          crowd + "; KiB of live heap " + liveKibibytes + ", resident " + residentKibibytes);

      assertThat(crowd.faults).isEmpty();
      assertThat(server.log().lines()).hasSize(1);
    }
    assertThat(liveKibibytes)
        .allSatisfy(live -> assertThat(live).isLessThan(liveKibibytes.get(0) + 4096));
  }

  @Test
  void behindNginxOneOfTwoReplicasCanBeKilled() throws Exception {
    Path nginx =
        Stream.of("/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin")
            .map(directory -> Path.of(directory, "nginx"))
            .filter(Files::isExecutable)
            .findFirst()
            .orElse(null);
    Prerequisites.require(nginx != null, "nginx is not installed");
    try (HttpProcess victim = server("--stateless", "--audit=" + folder.resolve("victim.jsonl"));
        HttpProcess survivor = server("--stateless")) {
      int port = Scratch.freePort();
      Process balancer = balancer(nginx, port, victim.uri(), survivor.uri());
      try {
        var crowd = new Crowd(CLIENTS, URI.create("http://127.0.0.1:" + port + "/mcp"), TOKEN);
        try (crowd) {
          Thread.sleep(SECONDS * 500L);
          crowd.awaitAnswers(300);
          victim.process.destroyForcibly().waitFor();
          System.out.println("At the kill: " + crowd);
          Thread.sleep(SECONDS * 500L);
          crowd.awaitAnswers(300);
        }
        System.out.println("At the end: " + crowd);

        assertThat(crowd.faults).isEmpty();
        assertThat(folder.resolve("victim.jsonl")).isNotEmptyFile();
      } finally {
        balancer.destroy();
        balancer.waitFor();
      }
    }
  }

  private HttpProcess server(String... options) throws IOException {
    return new HttpProcess(
        folder, Map.of("SQLVEIL_TOKEN", TOKEN, "DATABASE_URL", shop.url()), options);
  }

  private Process balancer(Path nginx, int port, URI first, URI second) throws Exception {
    Path config =
        Files.writeString(
            folder.resolve("nginx.conf"),
            """
            daemon off;
            master_process off;
            pid nginx.pid;
            events { worker_connections 1024; }
            http {
              access_log off;
              client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
              uwsgi_temp_path .; scgi_temp_path .;
              upstream sqlveil { server %s; server %s; keepalive 64; }
              server {
                listen 127.0.0.1:%d;
                location / {
                  proxy_pass http://sqlveil;
                  proxy_http_version 1.1;
                  proxy_set_header Connection "";
                  proxy_set_header Host $host;
                  proxy_next_upstream error http_503 non_idempotent;
                }
              }
            }
            """
                .formatted(first.getAuthority(), second.getAuthority(), port));
    Path log = folder.resolve("nginx.log");
    Process process =
        new ProcessBuilder(nginx.toString(), "-p", folder + "/", "-e", "stderr", "-c", "" + config)
            .redirectError(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    while (true) {
      try {
        new Socket(first.getHost(), port).close();
        return process;
      } catch (ConnectException notYet) {
        assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
        Thread.sleep(20);
      }
    }
  }

  private static long lastNumber(String... command) throws IOException {
    Process process = new ProcessBuilder(command).start();
    String text = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1));
  }
}
