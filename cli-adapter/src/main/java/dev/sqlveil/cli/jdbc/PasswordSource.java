package dev.sqlveil.cli.jdbc;

import javax.security.auth.login.CredentialException;

/** Gives the password for each new connection, for passwords that expire or are rotated. */
public interface PasswordSource {
  /** Throws if there is none to be had, having told the owner why. */
  String password() throws CredentialException;
}
