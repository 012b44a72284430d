package dev.sqlveil.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Keyed pseudonyms: equal values get equal tokens, and without the key a token says no more. */
final class Pseudonyms {
  private static final String ALGORITHM = "HmacSHA256";
  private static final int MIN_KEY_BYTES = 16;
  private static final int SHOWN_BYTES = 8;

  private final SecretKeySpec key;

  Pseudonyms(byte[] key) {
    if (key.length < MIN_KEY_BYTES) {
      throw new IllegalArgumentException("A token key needs at least 16 bytes.");
    }
    this.key = new SecretKeySpec(key, ALGORITHM);
  }

  static Pseudonyms withRandomKey() {
    byte[] key = new byte[2 * MIN_KEY_BYTES];
    new SecureRandom().nextBytes(key);
    return new Pseudonyms(key);
  }

  /** For one thread. */
  UnaryOperator<String> tokenizer() {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      return value ->
          "<token:"
              + HexFormat.of().formatHex(mac.doFinal(value.getBytes(UTF_8)), 0, SHOWN_BYTES)
              + ">";
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JVM has " + ALGORITHM, e);
    }
  }
}
