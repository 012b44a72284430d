package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The script's own logic, with small stand-ins for Maven and the JVM that try to misbehave. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LauncherTest {
  private static final String ECHO = "[a b]\n[*]\ninput";

  @TempDir Path folder;
  private Path checkout;
  private Path source;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = folder.resolve("my checkout");
    source = write(checkout.resolve("cli-adapter/src/main/Main.java"), "");
    write(checkout.resolve("cli-adapter/pom.xml"), "");
    write(checkout.resolve("pom.xml"), "");
    write(checkout.resolve(".mvn/jvm.config"), "");
    write(checkout.resolve("sqlveil"), Files.readString(Path.of("../sqlveil")));
    write(
        folder.resolve("bin/mvn"),
        """
        #!/bin/sh
        cat; echo noise; echo build >>"$JAVA_HOME/builds"
        grep -q broken cli-adapter/src/main/* && exit 1
        mkdir -p cli-adapter/target/lib && : >cli-adapter/target/sqlveil.jar
        """);
    write(
        folder.resolve("bin/java"),
        """
        #!/bin/sh
        while [ $# -gt 0 ] && [ "$1" != -jar ]; do shift; done
        [ $# -gt 0 ] && [ -f "$2" ] && shift 2 && printf '[%s]\\n' "$@"
        cat
        """);
    Files.createSymbolicLink(folder.resolve("bin/link"), Path.of("../my checkout/sqlveil"));
  }

  @Test
  void buildsOnceForTwoStartsAndAgainAfterAnEdit() throws Exception {
    Process first = start();
    Process second = start();
    assertThat(finish(first).out()).isEqualTo(ECHO);
    assertThat(finish(second).out()).isEqualTo(ECHO);
    assertThat(finish(start())).isEqualTo(new Run(0, ECHO, ""));
    assertThat(Files.readAllLines(folder.resolve("builds"))).hasSize(1);

    edit("changed");
    assertThat(finish(start()).out()).isEqualTo(ECHO);
    assertThat(Files.readAllLines(folder.resolve("builds"))).hasSize(2);
  }

  @Test
  void aFailedBuildIsShownAndNoOlderProgramRuns() throws Exception {
    finish(start());
    edit("broken");
    Run run = finish(start());

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("noise", "the build failed");
  }

  @Test
  void takesOverTheLockOfAProcessThatDied() throws Exception {
    Process dead = new ProcessBuilder("true").start();
    dead.waitFor();
    Path work = Files.createDirectories(checkout.resolve("target/launcher"));
    Files.createSymbolicLink(work.resolve("lock"), Path.of(String.valueOf(dead.pid())));

    assertThat(finish(start()).out()).isEqualTo(ECHO);
  }

  @Test
  void anInstalledCopyNeverBuildsAndNeedsNoWritableCache() throws Exception {
    Path installed = folder.resolve("installed copy");
    write(installed.resolve("bin/sqlveil"), Files.readString(Path.of("../sqlveil")));
    write(installed.resolve("sqlveil.jar"), "");
    Files.delete(folder.resolve("bin/link"));
    Files.createSymbolicLink(folder.resolve("bin/link"), installed.resolve("bin/sqlveil"));

    Path notAFolder = write(folder.resolve("cache"), "");
    assertThat(finish(start())).isEqualTo(new Run(0, ECHO, ""));

    Files.delete(notAFolder);
    assertThat(finish(start())).isEqualTo(new Run(0, ECHO, ""));
    assertThat(folder.resolve("cache/sqlveil/launcher")).isDirectoryContaining("glob:**.jsa");
    assertThat(folder.resolve("builds")).doesNotExist();
  }

  private void edit(String text) throws IOException {
    Files.setLastModifiedTime(write(source, text), FileTime.from(Instant.now().plusSeconds(60)));
  }

  private Process start() throws IOException {
    var builder = new ProcessBuilder("bin/link", "a b", "*").directory(folder.toFile());
    builder.environment().put("JAVA_HOME", folder.toString());
    builder.environment().put("XDG_CACHE_HOME", folder.resolve("cache").toString());
    builder.environment().merge("PATH", folder.resolve("bin") + ":", (old, bin) -> bin + old);
    Process process = builder.start();
    try (OutputStream input = process.getOutputStream()) {
      input.write("input".getBytes(UTF_8));
    }
    return process;
  }

  private static Run finish(Process process) throws Exception {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, err);
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
