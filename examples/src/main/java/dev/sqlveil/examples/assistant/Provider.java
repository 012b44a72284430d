package dev.sqlveil.examples.assistant;

import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.sqlveil.redaction.Redactor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An OpenAI-compatible endpoint. There is no default one.
 *
 * @param redactor knows the key, which providers like to quote in their errors
 */
record Provider(ChatModel model, Redactor redactor) {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(env|file):(.+)}");

  static Provider from(Map<String, String> environment) throws IOException {
    String url = environment.getOrDefault("ASSISTANT_URL", "");
    String name = environment.getOrDefault("ASSISTANT_MODEL", "");
    if (url.isBlank() || name.isBlank()) {
      throw new IllegalArgumentException(
          "The assistant is off. Set ASSISTANT_URL and ASSISTANT_MODEL to turn it on.");
    }
    String reference = environment.getOrDefault("ASSISTANT_KEY", "");
    String key = reference.isEmpty() ? "" : resolve(reference, environment);
    ChatModel model =
        OpenAiChatModel.builder()
            .baseUrl(url)
            .modelName(name)
            .apiKey(key.isEmpty() ? null : key)
            .timeout(Duration.ofMinutes(5))
            .maxRetries(0) // A retry would log the provider's error, key and all.
            .build();
    return new Provider(model, Redactor.builder().secret(key).build());
  }

  private static String resolve(String text, Map<String, String> environment) throws IOException {
    Matcher reference = REFERENCE.matcher(text);
    if (!reference.matches()) {
      throw new IllegalArgumentException(
          "ASSISTANT_KEY takes a reference to the key, '${env:NAME}' or '${file:PATH}'.");
    }
    String key =
        reference.group(1).equals("env")
            ? environment.getOrDefault(reference.group(2), "")
            : Files.readString(Path.of(reference.group(2))).replace("\ufeff", "");
    if (key.isBlank()) {
      throw new IllegalArgumentException("ASSISTANT_KEY refers to nothing: " + text);
    }
    return key.strip();
  }
}
