package lib.mcp;

import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.modern.JsonRpc;

/** One of the SDK's two servers, with our tools in it. */
interface ProtocolEra {
  /** The transport context's key for the {@link ToolCall}. */
  String CALL = "pplx.call";

  /**
   * {@link ToolArguments} checks input, and takes spellings that the schemas would refuse. The
   * tests check output against the schemas.
   */
  JsonSchemaValidator TRUSTING = (_, _) -> JsonSchemaValidator.ValidationResponse.asValid(null);

  /** The response, made on the calling thread. */
  Object answer(JsonRpc.JSONRPCRequest request, ToolCall call);
}
