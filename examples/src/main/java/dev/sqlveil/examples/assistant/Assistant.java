package dev.sqlveil.examples.assistant;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.sqlveil.database.Consent;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.Policy.SendRows;
import dev.sqlveil.guard.PolicyException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Scanner;
import javax.sql.DataSource;

/** Answers questions typed at a terminal, and asks before any rows go to the model. */
public final class Assistant {
  private static final int MAX_STEPS = 12;
  private static final String INSTRUCTIONS =
      "Answer questions about this database with the tools. You cannot change it. If a query is"
          + " refused, follow the hint. Masked values cannot be seen.\n\n";

  private final Provider provider;
  private final DatabaseTools tools;
  private final Scanner in;
  private final PrintStream out;
  private List<ChatMessage> history;

  private Assistant(
      Provider provider, DataSource pool, Policy policy, Scanner in, PrintStream out) {
    this.provider = provider;
    this.in = in;
    this.out = out;
    Policy asking =
        policy.toBuilder()
            .sendRows(policy.sendRows() == SendRows.NEVER ? SendRows.NEVER : SendRows.ASK)
            .maxCellChars(Math.min(policy.maxCellChars(), DatabaseTools.MAX_STRING))
            .build();
    tools =
        new DatabaseTools(
            GuardedDatabase.builder(pool, asking)
                .redactor(provider.redactor())
                .consent(this::confirm)
                .build());
    history = List.of(SystemMessage.from(INSTRUCTIONS + tools.overview()));
  }

  /** Takes a JDBC URL and, optionally, a policy file. */
  public static void main(String[] arguments) {
    System.exit(run(List.of(arguments), System.getenv(), System.in, System.out));
  }

  static int run(List<String> arguments, Map<String, String> env, InputStream in, PrintStream out) {
    try (HikariDataSource pool = new HikariDataSource()) {
      Provider provider = Provider.from(env);
      if (arguments.isEmpty() || arguments.size() > 2) {
        throw new IllegalArgumentException("Usage: Assistant JDBC_URL [POLICY_FILE]");
      }
      pool.setJdbcUrl(arguments.get(0));
      Policy policy =
          arguments.size() == 2 ? Policy.read(Path.of(arguments.get(1))) : Policy.defaults();
      new Assistant(provider, pool, policy, new Scanner(in, UTF_8), out).converse();
      return 0;
    } catch (IOException unreadable) {
      out.println("Cannot read the key: " + unreadable);
    } catch (IllegalArgumentException | PolicyException | SqlveilException failure) {
      out.println(failure.getMessage());
    }
    return 2;
  }

  private void converse() {
    for (out.print("> "); in.hasNextLine(); out.print("> ")) {
      String question = in.nextLine();
      try {
        if (!question.isBlank()) {
          show(answer(question));
        }
      } catch (RuntimeException failure) {
        show("The provider failed: " + provider.redactor().redact(failure.toString()));
      }
    }
  }

  /** A question that fails leaves nothing in the history. */
  private String answer(String question) {
    List<ChatMessage> messages = new ArrayList<>(history);
    messages.add(UserMessage.from(question));
    for (int step = 0; step < MAX_STEPS; step++) {
      var request =
          ChatRequest.builder().messages(messages).toolSpecifications(DatabaseTools.SPECIFICATIONS);
      AiMessage reply = provider.model().chat(request.build()).aiMessage();
      messages.add(reply);
      if (!reply.hasToolExecutionRequests()) {
        history = messages;
        return Objects.toString(reply.text(), "");
      }
      for (ToolExecutionRequest call : reply.toolExecutionRequests()) {
        messages.add(ToolExecutionResultMessage.from(call, tools.run(call)));
      }
    }
    return "No answer after " + MAX_STEPS + " steps.";
  }

  private boolean confirm(Consent.Request request) {
    show(request.sql());
    out.print("Send this query's rows to the model? [y/N] ");
    return in.hasNextLine() && in.nextLine().strip().matches("(?i)y|yes");
  }

  /** The model's text must not steer the terminal, least of all to disguise a query. */
  private void show(String text) {
    out.println(text.replace("\r\n", "\n").replaceAll("[\\p{Cc}\\p{Cf}&&[^\\n\\t]]", "\ufffd"));
  }
}
