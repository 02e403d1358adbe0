package lib.cli.mcp;

import java.util.List;
import lib.cli.Menu;

/** Hands the MCP commands to the scripts. */
public final class Mcp {
  private Mcp() {}

  public static List<Menu> commands() {
    return List.of();
  }
}
