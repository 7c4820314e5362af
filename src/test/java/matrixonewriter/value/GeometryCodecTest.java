package matrixonewriter.value;

import static matrixonewriter.value.Encoding.assertOutcome;
import static matrixonewriter.value.Encoding.codec;
import static matrixonewriter.value.Encoding.codecs;
import static matrixonewriter.value.Encoding.column;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import matrixonewriter.server.Dialect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ByteOrderValues;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBWriter;
import org.locationtech.jts.io.WKTReader;

/** Each form of a shape gives the same WKT, and nothing else gives any. */
class GeometryCodecTest {
  private final Codec any = codec("geometry");
  private final Random random = new Random(4);

  private static byte[] asMysqlSends(int srid, Geometry geometry) {
    byte[] wkb = new WKBWriter(2, ByteOrderValues.LITTLE_ENDIAN).write(geometry);
    ByteBuffer bytes = ByteBuffer.allocate(4 + wkb.length).order(ByteOrder.LITTLE_ENDIAN);
    return bytes.putInt(srid).put(wkb).array();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "POINT(a b)",
        "LINESTRING(a b,b a)",
        "POLYGON((a a,a b,b b,a a),(b b,b a,a a,b b))",
        "MULTIPOINT((a b),(b a))",
        "MULTIPOLYGON(((a a,a b,b b,a a)))",
        "GEOMETRYCOLLECTION(POINT(a b),GEOMETRYCOLLECTION EMPTY,MULTILINESTRING((a b,b b)))"
      })
  void everyFormKeepsEveryDigit(String template) throws ParseException {
    for (int round = 0; round < 300; round++) {
      String wkt = template.replace("a", coordinate()).replace("b", coordinate());
      Geometry geometry = new WKTReader().read(wkt);
      byte[] sridFirst = asMysqlSends(0, geometry);
      byte[] littleEndian = Arrays.copyOfRange(sridFirst, 4, sridFirst.length);
      assertOutcome(wkt, any, wkt);
      assertOutcome(wkt, any, sridFirst);
      assertOutcome(wkt, any, littleEndian);
      assertOutcome(wkt, any, new WKBWriter().write(geometry));
      assertOutcome(wkt, any, WKBWriter.toHex(littleEndian));
      assertOutcome("!not a shape", any, Arrays.copyOf(sridFirst, sridFirst.length + 1));
      assertOutcome("!not a shape", any, Arrays.copyOf(sridFirst, sridFirst.length - 1));
    }
  }

  private String coordinate() {
    return Double.toString(random.nextGaussian() * Math.pow(10, random.nextInt(600) - 300));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "point | point ( 1 2 ) | POINT(1.0 2.0)",
        "geometry | MULTIPOINT(1 2, 3 4) | MULTIPOINT((1.0 2.0),(3.0 4.0))",
        "geomcollection | GEOMETRYCOLLECTION() | GEOMETRYCOLLECTION EMPTY",
        "point srid 4326 | SRID=4326;POINT(1 2) | POINT(1.0 2.0)",
        "point srid 4326 | 0101000020E6100000000000000000F03F0000000000000040 | POINT(1.0 2.0)",
        "point srid 4326 | POINT(1 2) | POINT(1.0 2.0)",
        "point srid 4326 | SRID=3857;POINT(1 2) | !SRID 3857",
        "point | E61000000101000000000000000000F03F0000000000000040 | !SRID 4326",
        "point | LINESTRING(1 2,3 4) | !not a POINT",
        "geometry | POINT(1 2 3) | !not a shape",
        "geometry | POINT M (1 2 3) | !not a shape",
        "geometry | POINT(1 NaN) | !not a shape",
        "geometry | POINT(1 2), POINT(3 4) | !not a shape",
        "geometry | POLYGON((0 0,0 1,1 1,1 0)) | !not a shape",
        "geometry | 1234 | !not a shape"
      })
  void text(String type, String text, String expected) {
    assertOutcome(expected, codec(type), text);
  }

  @Test
  void endlessNestingIsRefused() {
    assertOutcome(
        "!not a shape", any, String.join("", Collections.nCopies(200_000, "GEOMETRYCOLLECTION(")));
  }

  @Test
  void theColumnsSridIsGivenToTheServer() {
    assertEquals("ST_GeomFromText(?)", any.fromText("?"));
    assertEquals("ST_GeomFromText(?, 4326)", codec("point srid 4326").fromText("?"));
    assertEquals(
        "ST_GeomFromText(?, 4326, 'axis-order=long-lat')",
        codecs(Dialect.MYSQL_8, false).of(column("point srid 4326"), false).fromText("?"));
  }
}
