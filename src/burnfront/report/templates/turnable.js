// A grain that can be turned. Reports hold this module inline, and the workbench imports it.

const bytes = text => Uint8Array.from(atob(text), letter => letter.charCodeAt(0));

/** Seven numbers for each corner: where it is, its face's normal, and whether that is in the port. */
function cornersOf(mesh) {
  const vertices = new Float32Array(bytes(mesh.vertices).buffer);
  const triangles = new Uint32Array(bytes(mesh.triangles).buffer);
  const corners = new Float32Array(7 * triangles.length);
  bytes(mesh.in_port).forEach((inPort, face) => {
    const [a, b, c] = [...triangles.subarray(3 * face, 3 * face + 3)].map(i => vertices.subarray(3 * i, 3 * i + 3));
    const normal = [[1, 2], [2, 0], [0, 1]].map(([i, j]) => (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]));
    const unit = normal.map(part => part / (Math.hypot(...normal) || 1));
    [a, b, c].forEach((corner, i) => corners.set([...corner, ...unit, inPort], 7 * (3 * face + i)));
  });
  return corners;
}

/** Draws on `canvas`, as the checkbox `cutAway` says. The result shows [whole, cut] meshes. */
export function turnable(canvas, cutAway) {
  const gl = canvas.getContext("webgl", {preserveDrawingBuffer: true});
  if (!gl) {
    canvas.replaceWith("This browser cannot show the 3-D view: it has no WebGL.");
    return () => {};
  }
  Object.assign(canvas, {tabIndex: 0, role: "img", ariaLabel: "The grain in three dimensions; the arrow keys turn it"});
  Object.assign(canvas.style, {cursor: "grab", touchAction: "none"});

  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, `
    attribute vec3 point; attribute vec4 face; uniform vec2 turn, zoom; varying vec3 colour;
    vec3 turned(vec3 v) {
      vec2 c = cos(turn), s = sin(turn);
      v = vec3(c.x * v.z - s.x * v.y, v.x, s.x * v.z + c.x * v.y);
      return vec3(v.x, c.y * v.y + s.y * v.z, c.y * v.z - s.y * v.y);
    }
    void main() {
      vec3 at = turned(point);
      float light = abs(dot(turned(face.xyz), normalize(vec3(0.3, 0.6, -0.75))));
      colour = mix(vec3(0.86, 0.84, 0.79), vec3(0.95, 0.47, 0.08), face.w) * (0.5 + 0.55 * light);
      gl_Position = vec4(at.xy * zoom, 0.9 * at.z, 1.0);
    }`], [gl.FRAGMENT_SHADER, `
    precision mediump float; varying vec3 colour;
    void main() { gl_FragColor = vec4(colour, 1.0); }`]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.enable(gl.DEPTH_TEST);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  for (const [name, size, offset] of [["point", 3, 0], ["face", 4, 12]]) {
    gl.enableVertexAttribArray(gl.getAttribLocation(program, name));
    gl.vertexAttribPointer(gl.getAttribLocation(program, name), size, gl.FLOAT, false, 28, offset);
  }

  let meshes = [], yaw = -0.6, pitch = 0.4, magnified = 1.25;
  function draw() {
    const corners = meshes[+cutAway.checked];
    if (!corners) return;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const size = Math.min(canvas.width / 1.3, canvas.height) * magnified;
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STATIC_DRAW);
    gl.uniform2f(gl.getUniformLocation(program, "turn"), yaw, pitch);
    gl.uniform2f(gl.getUniformLocation(program, "zoom"), size / canvas.width, size / canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, corners.length / 7);
  }
  function turn(right, down, closer = 0) {
    yaw += right;
    pitch -= down;
    magnified *= 1.2 ** closer;
    draw();
  }
  const keys = {
    ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1],
    "+": [0, 0, 1], "-": [0, 0, -1],
  };
  canvas.onpointerdown = event => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = event => event.buttons && turn(event.movementX / 150, event.movementY / 150);
  canvas.onkeydown = event => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    turn(...keys[event.key]);
  };
  cutAway.onchange = draw;
  new ResizeObserver(draw).observe(canvas);
  return given => {
    meshes = given.map(cornersOf);
    draw();
  };
}
