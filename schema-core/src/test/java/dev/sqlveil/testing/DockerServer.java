package dev.sqlveil.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** A server in a container, on a fixed loopback port so that it can be restarted. */
final class DockerServer implements ServerProcess {
  private final GenericContainer<?> container;

  DockerServer(GenericContainer<?> container, int port, int innerPort, List<String> arguments) {
    this.container = container;
    container.addExposedPort(innerPort);
    container.setPortBindings(List.of(Scratch.HOST + ":" + port + ":" + innerPort));
    container.setCommand(arguments.toArray(String[]::new));
    container.withStartupTimeout(Duration.ofMinutes(3));
  }

  /** Looks for a sign of Docker first, because Testcontainers takes seconds to find none. */
  static boolean available() {
    String home = System.getProperty("user.home");
    boolean likely =
        System.getenv("DOCKER_HOST") != null
            || System.getProperty("os.name").startsWith("Windows")
            || Stream.of(
                    "/var/run/docker.sock",
                    System.getenv("XDG_RUNTIME_DIR") + "/docker.sock",
                    home + "/.docker/run/docker.sock",
                    home + "/.docker/desktop/docker.sock")
                .anyMatch(socket -> Files.exists(Path.of(socket)));
    return likely && DockerClientFactory.instance().isDockerAvailable();
  }

  @Override
  public void start() {
    if (container.getContainerId() == null) {
      container.start();
    } else {
      container.getDockerClient().startContainerCmd(container.getContainerId()).exec();
    }
  }

  @Override
  public void stop() {
    if (container.isRunning()) {
      container.getDockerClient().stopContainerCmd(container.getContainerId()).exec();
    }
  }

  @Override
  public void discard() {
    container.stop();
  }
}
