public class Replace {
    public static void main(String[] arguments) throws Exception {
        String[] lines = new String(System.in.readAllBytes()).split("\n", -1);
        for (int at = 0; at + 2 < lines.length; at += 3) {
            System.out.println(lines[at + 2].replaceAll(lines[at], lines[at + 1]));
        }
    }
}
