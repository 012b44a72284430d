package dev.sqlveil.database.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Audit records in a file, one JSON line each.
 *
 * <pre>{@code
 * AuditLog log = AuditLog.at(AuditLog.defaultFile());
 * GuardedDatabase.builder(dataSource, policy).audit(log).build().select("SELECT 1");
 * log.read(record -> System.out.println(record.outcome()));
 * }</pre>
 *
 * <p>Only its owner may read the file. At 10 MB it becomes {@code FILE.1}, and five such files are
 * kept. Any number of threads and processes may share it. There is nothing to close, and a log that
 * was moved or deleted is begun anew.
 */
public final class AuditLog implements AuditListener {
  private static final long MAX_FILE_BYTES = 10_000_000;
  private static final int OLDER_FILES = 5;
  private static final Duration LOCK_WAIT = Duration.ofSeconds(5);

  /** A file lock belongs to the whole process, so its threads take turns here first. */
  private static final Object THIS_PROCESS = new Object();

  private final Path file;
  private final Path lockFile;
  private final long maxFileBytes;

  // The file as this object's last record left it. Guarded by THIS_PROCESS.
  private long sizeLeft;
  private @Nullable Object keyLeft;
  private @Nullable OutputStream open;

  AuditLog(Path file, long maxFileBytes) {
    this.file = file.toAbsolutePath();
    this.lockFile = Path.of(this.file + ".lock");
    this.maxFileBytes = maxFileBytes;
  }

  /** Touches nothing yet: the first record creates the file and its folder. */
  public static AuditLog at(Path file) {
    return new AuditLog(file, MAX_FILE_BYTES);
  }

  /**
   * {@code sqlveil/audit.jsonl} in the user's state folder: {@code $XDG_STATE_HOME}, {@code
   * %LOCALAPPDATA%} or {@code ~/.local/state}.
   */
  public static Path defaultFile() {
    for (String variable : List.of("XDG_STATE_HOME", "LOCALAPPDATA")) {
      String folder = System.getenv(variable);
      if (folder != null && Path.of(folder).isAbsolute()) {
        return Path.of(folder, "sqlveil", "audit.jsonl");
      }
    }
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return Path.of(home, ".local", "state", "sqlveil", "audit.jsonl");
  }

  @Override
  public void record(AuditRecord record) throws IOException {
    byte[] line = AuditFormat.line(record);
    synchronized (THIS_PROCESS) {
      if (!appendIfAsLeft(line)) {
        locked(() -> appendAfterOthers(line));
      }
    }
  }

  /**
   * Needs no lock: an append is atomic, and one that races with a rotation lands in the older file.
   */
  private boolean appendIfAsLeft(byte[] line) throws IOException {
    if (sizeLeft == 0 || sizeLeft >= maxFileBytes) {
      return false;
    }
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      if (now.size() != sizeLeft || !Objects.equals(now.fileKey(), keyLeft)) {
        return false;
      }
      append(line);
      return true;
    } catch (NoSuchFileException rotated) {
      return false;
    }
  }

  private void appendAfterOthers(byte[] line) throws IOException {
    closeFile();
    if (file.toFile().length() >= maxFileBytes) {
      rotate();
    }
    boolean torn = false;
    try (RandomAccessFile log = openPrivate(file)) {
      keyLeft = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
      sizeLeft = log.length();
      if (sizeLeft > 0) {
        log.seek(sizeLeft - 1);
        torn = log.read() != '\n';
      }
    }
    if (torn) {
      // Ends the line that a killed writer left open.
      append(new byte[] {'\n'});
    }
    append(line);
    closeFile(); // An object that is made for one record holds no file.
  }

  private void append(byte[] bytes) throws IOException {
    long size = sizeLeft + bytes.length;
    sizeLeft = 0; // After a failure, the next record opens the file again.
    if (open == null) {
      open = Files.newOutputStream(file, APPEND);
    }
    open.write(bytes);
    if (keyLeft == null) {
      closeFile(); // Nothing would show that another file has taken its name.
    }
    sizeLeft = size;
  }

  private void closeFile() throws IOException {
    OutputStream last = open;
    open = null;
    if (last != null) {
      last.close();
    }
  }

  /** Hands over every record, the oldest first. Lines that a killed writer tore are skipped. */
  public void read(Consumer<? super AuditRecord> consumer) throws IOException {
    if (!Files.exists(file) && !Files.exists(generation(1))) {
      return;
    }
    List<InputStream> files = new ArrayList<>();
    try {
      // Opened together, so that a rotation meanwhile neither hides nor repeats a file.
      locked(
          () -> {
            for (int age = OLDER_FILES; age >= 0; age--) {
              if (Files.exists(generation(age))) {
                files.add(Files.newInputStream(generation(age)));
              }
            }
          });
      var format = new AuditFormat();
      for (InputStream in : files) {
        var lines = new BufferedReader(new InputStreamReader(in, UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          format.read(line).ifPresent(consumer);
        }
      }
    } finally {
      for (InputStream in : files) {
        in.close();
      }
    }
  }

  private void rotate() throws IOException {
    for (int age = OLDER_FILES - 1; age >= 0; age--) {
      if (Files.exists(generation(age))) {
        Files.move(generation(age), generation(age + 1), REPLACE_EXISTING);
      }
    }
  }

  private Path generation(int age) {
    return age == 0 ? file : Path.of(file + "." + age);
  }

  private interface FileWork {
    void run() throws IOException;
  }

  /** Uses only calls that ignore interrupts: a cancelled call must be recorded too. */
  private void locked(FileWork work) throws IOException {
    long giveUp = System.nanoTime() + LOCK_WAIT.toNanos();
    synchronized (THIS_PROCESS) {
      try (RandomAccessFile lock = openPrivate(lockFile)) {
        while (lock.getChannel().tryLock() == null) {
          if (System.nanoTime() - giveUp > 0) {
            throw new IOException("Another process does not release " + lockFile);
          }
          LockSupport.parkNanos(100_000);
        }
        work.run();
      }
    }
  }

  private static RandomAccessFile openPrivate(Path path) throws IOException {
    if (!path.toFile().exists()) {
      Path folder = path.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder, permissions(path, "rwx------"));
      }
      try {
        Files.createFile(path, permissions(path, "rw-------"));
      } catch (FileAlreadyExistsException e) {
        // Another process was first.
      }
    }
    return new RandomAccessFile(path.toFile(), "rw");
  }

  private static FileAttribute<?>[] permissions(Path path, String mode) {
    if (!path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return new FileAttribute<?>[0];
    }
    return new FileAttribute<?>[] {
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
    };
  }
}
