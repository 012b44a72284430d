package dev.sqlveil.mcp;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The digest that every JVM must have. */
final class Sha256 {
  private Sha256() {}

  static byte[] of(byte[] data) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(data);
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
