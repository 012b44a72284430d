package dev.sqlveil.testing;

import java.util.List;

/** An engine with no server to start and no logins. */
interface EmbeddedAdministration extends Administration {
  @Override
  default ServerProcess process(List<String> options, boolean newest) {
    return ServerProcess.NONE;
  }

  @Override
  default String maintenanceDatabase() {
    return "maintenance";
  }

  @Override
  default String createLogin(String database, Login login) {
    return "";
  }

  @Override
  default String grantSelect(String database, Login login) {
    return "";
  }
}
