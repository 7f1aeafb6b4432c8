package dev.proofload.cluster;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.proofload.distributed.NodeMessage;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.dataformat.cbor.CBORMapper;

/**
 * The messages, encoded as CBOR. Ignite sees only bytes, and a node forwards most of them unread.
 */
final class ClusterProtocol {
  /** An empty message, which shows that its sender is alive. */
  static final byte[] HEARTBEAT = {};

  /** What a coordinator asks of a node, which replies when it has done it. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
  sealed interface Request {}

  /** Reserves the node for one run. */
  record Claim(NodeJob job) implements Request {}

  record Store(List<Chunk> pieces) implements Request {}

  /** Starts the JVM for the node's share. */
  record Launch() implements Request {}

  record Release() implements Request {}

  /** The next bytes of the file with this hash. */
  @SuppressWarnings("ArrayRecordComponent")
  record Chunk(String hash, byte[] bytes, boolean last) {}

  /**
   * A node's reply.
   *
   * @param refusal follows the node's name in a sentence
   * @param missing the hashes of the job's files that it does not have
   */
  record Reply(@Nullable String refusal, List<String> missing) {
    static final Reply DONE = new Reply(null, List.of());

    static Reply refuse(String why) {
      return new Reply(why, List.of());
    }
  }

  /** A message that a node sends without a request. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
  sealed interface Notification {}

  /** The node has built its copy of the plan, or has refused it as bad input. */
  record Built(@Nullable String mistake) implements Notification {}

  record Reported(NodeMessage report) implements Notification {}

  /** What the scenario printed. */
  record Printed(String line) implements Notification {}

  private static final CBORMapper MAPPER =
      CBORMapper.builder()
          .addModule(
              new SimpleModule()
                  .addSerializer(long[].class, new BucketWriter())
                  .addDeserializer(long[].class, new BucketReader()))
          .build();

  private ClusterProtocol() {}

  static byte[] write(Object message) {
    return MAPPER.writeValueAsBytes(message);
  }

  static <T> T read(byte[] bytes, Class<T> type) {
    return MAPPER.readValue(bytes, type);
  }

  /**
   * A histogram is pairs of a distance and a count, and each is mostly near the one before it. So a
   * number goes as its difference from that one, in as many 7-bit groups as it needs: mostly one.
   */
  private static final class BucketWriter extends ValueSerializer<long[]> {
    @Override
    public void serialize(long[] numbers, JsonGenerator out, SerializationContext context) {
      ByteBuffer bytes = ByteBuffer.allocate(10 * numbers.length);
      for (int i = 0; i < numbers.length; i++) {
        long difference = numbers[i] - (i < 2 ? 0 : numbers[i - 2]);
        long zigzag = (difference << 1) ^ (difference >> 63);
        for (; (zigzag >>> 7) != 0; zigzag >>>= 7) {
          bytes.put((byte) (zigzag | 0x80));
        }
        bytes.put((byte) zigzag);
      }
      out.writeBinary(bytes.array(), 0, bytes.position());
    }
  }

  private static final class BucketReader extends ValueDeserializer<long[]> {
    @Override
    public long[] deserialize(JsonParser in, DeserializationContext context) {
      byte[] bytes = in.getBinaryValue();
      int count = 0;
      for (byte group : bytes) {
        count += group >= 0 ? 1 : 0;
      }
      long[] numbers = new long[count];
      for (int i = 0, at = 0; i < count; i++) {
        long zigzag = bytes[at] & 0x7f;
        for (int shift = 7; bytes[at++] < 0; shift += 7) {
          zigzag |= (long) (bytes[at] & 0x7f) << shift;
        }
        numbers[i] = ((zigzag >>> 1) ^ -(zigzag & 1)) + (i < 2 ? 0 : numbers[i - 2]);
      }
      return numbers;
    }
  }
}
