package journal

import (
	"ridesim/event"
)

// headerFields lists the blocks of day 0, whose kinds count from 1.
func headerFields(model *[]byte, h *event.Header) []*[]byte {
	return []*[]byte{model, &h.Scenario, &h.City, &h.Map, &h.Plan, &h.Tables}
}

func headerBlocks(h event.Header) (blocks []event.Block) {
	model := le.AppendUint32(nil, uint32(h.Model))
	for i, field := range headerFields(&model, &h) {
		blocks = append(blocks, event.Block{Kind: event.Kind(i + 1), Data: *field})
	}
	return blocks
}

func readHeader(s *store) (h event.Header, err error) {
	ix, err := readIndex(s, 0)
	if err != nil {
		return h, err
	}
	var model []byte
	fields := headerFields(&model, &h)
	if len(ix.blocks) != len(fields) || ix.blocks[0].size != 4 {
		return h, within(dayName(0), errMalformed)
	}
	for i, b := range ix.blocks {
		if b.size == 0 {
			continue // the field stays nil
		}
		block, err := readBlock(s, 0, b)
		if err != nil {
			return h, err
		}
		*fields[i] = block.Data
	}
	h.Model = int(le.Uint32(model))
	return h, nil
}
