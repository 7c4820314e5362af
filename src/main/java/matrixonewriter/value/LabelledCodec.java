package matrixonewriter.value;

import java.util.List;

/** A column of labels. A value travels, and is compared, as the number that the server stores. */
abstract class LabelledCodec extends Codec {
  final Labels labels;

  LabelledCodec(List<String> labels) {
    super(Binding.NUMBER);
    this.labels = new Labels(labels);
  }

  @Override
  public String comparedAs() {
    return "UNSIGNED";
  }

  @Override
  public void encodeStored(byte[] stored, FieldBuffer out) {
    out.put(stored, 0, stored.length);
  }
}
