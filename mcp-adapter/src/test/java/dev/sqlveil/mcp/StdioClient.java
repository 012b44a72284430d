package dev.sqlveil.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Map;

/** A client on the other end of two pipes. */
final class StdioClient extends TestClient {
  private final OutputStream requests;
  private final BufferedReader replies;

  StdioClient(ToolServer server, Era era) throws IOException {
    super(era);
    Pipe in = Pipe.open();
    Pipe out = Pipe.open();
    requests = Channels.newOutputStream(in.sink());
    replies = new BufferedReader(Channels.newReader(out.source(), UTF_8));
    new Thread(
            () -> {
              try (OutputStream sink = Channels.newOutputStream(out.sink())) {
                server.serve(Channels.newInputStream(in.source()), sink);
              } catch (IOException failure) {
                throw new UncheckedIOException(failure);
              }
            })
        .start();
  }

  @Override
  JsonNode send(Map<String, Object> message) throws IOException {
    write(message);
    JsonNode reply = null;
    if (message.containsKey("id") && message.containsKey("method")) {
      do {
        reply = read();
      } while (!isReply(reply));
    }
    return reply;
  }

  void write(Map<String, Object> message) throws IOException {
    requests.write((Json.MAPPER.writeValueAsString(message) + "\n").getBytes(UTF_8));
  }

  JsonNode read() throws IOException {
    return Json.MAPPER.readTree(replies.readLine());
  }

  @Override
  public void close() throws IOException {
    requests.close();
  }
}
