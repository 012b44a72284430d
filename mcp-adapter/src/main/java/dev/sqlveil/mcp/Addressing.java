package dev.sqlveil.mcp;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The Host and Origin checks, which keep a web page from reaching the server. Security-critical.
 */
record Addressing(HttpSettings settings) {
  private static final String LOOPBACK = "(localhost|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1])";
  private static final Pattern LOOPBACK_HOST = Pattern.compile(LOOPBACK);
  private static final Pattern LOOPBACK_ORIGIN =
      Pattern.compile("https?://" + LOOPBACK + "(:\\d+)?");

  /** DNS rebinding needs a name. */
  private static final Pattern ADDRESS =
      Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]");

  void check(HttpServletRequest request) throws HttpError {
    if (!allowsHost(request.getServerName().toLowerCase(Locale.ROOT))) {
      throw new HttpError(
          421, "This Host is not allowed. The owner can add it to http.allowed_hosts.");
    }
    for (String origin : Collections.list(request.getHeaders("Origin"))) {
      if (!allowsOrigin(origin.toLowerCase(Locale.ROOT))) {
        throw new HttpError(
            403, "This Origin is not allowed. The owner can add it to http.allowed_origins.");
      }
    }
  }

  private boolean allowsHost(String host) {
    return settings.hosts().contains(host)
        || LOOPBACK_HOST.matcher(host).matches()
        || (!settings.address().getAddress().isLoopbackAddress()
            && ADDRESS.matcher(host).matches());
  }

  /** Desktop clients send a loopback origin. A page there still gets no CORS headers. */
  private boolean allowsOrigin(String origin) {
    return settings.origins().contains(origin) || LOOPBACK_ORIGIN.matcher(origin).matches();
  }
}
