package dev.sqlveil.benchmarks;

import dev.sqlveil.redaction.Redactor;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPInputStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Redacts real PostgreSQL logs. One operation is the log's first 1,000,000 bytes, so ops/s is MB/s.
 */
@State(Scope.Benchmark)
@OutputTimeUnit(TimeUnit.SECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class RedactionBenchmark {
  private static final int MEGABYTE = 1_000_000;

  @Param({"rds", "cnpg"})
  public String log;

  private String text;
  private List<String> lines;

  @Setup
  public void read() throws IOException {
    Path file = Environment.corpus().resolve("logs").resolve(log + ".log.gz");
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      text = new String(in.readNBytes(MEGABYTE), StandardCharsets.UTF_8);
    }
    lines = text.lines().toList();
  }

  @Benchmark
  public void byLine(Blackhole results) {
    for (String line : lines) {
      results.consume(Redactor.defaults().redact(line));
    }
  }

  @Benchmark
  public long stream() throws IOException {
    return Redactor.defaults().redact(new StringReader(text), Writer.nullWriter());
  }

  @Benchmark
  public void regexByLine(Blackhole results) {
    for (String line : lines) {
      results.consume(RegexRedactor.redact(line));
    }
  }
}
