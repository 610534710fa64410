def test_the_oldest_ended_session_makes_way_when_descriptors_run_out(box):
    script = """
        ulimit -n 64
        shimux run -n done --wait-exit -- true
        for i in $(seq 64); do shimux run -n live$i -- cat || break; done
    """
    assert "descriptor" in box.run("bash", "-c", script).stderr
    names = box.shimux("ls", "-q").split()
    assert "live1" in names and "done" not in names
