/* Imports memcpy and memset, which is how clang copies structs and fills arrays. They are split
 * along the scalars of what is copied, so that each keeps its own summary. */
#include "compile/importer.h"

typedef struct {
  Site to, from; /* a fill has no `from` */
  uint8_t filler;
  Op to_how, from_how;
} Transfer;

static void transfer_one(Importer *importer, const Transfer *transfer, LLVMTypeRef type)
{
  Scalars shape = import_scalars(importer, type);
  Value value = {.count = shape.count};
  if (transfer->from)
    value = import_read(importer, transfer->from, type, transfer->from_how);
  for (unsigned i = 0; !transfer->from && i < value.count; i++) {
    uint64_t bits = transfer->filler * (UINT64_MAX / 0xff >> (64 - 8 * rep_size(shape.reps[i])));
    value.scalars[i] = importer_constant(importer, shape.reps[i], bits);
  }
  import_write(importer, transfer->to, type, &value, transfer->to_how);
}

static Site add_binary(Importer *importer, LLVMOpcode opcode, Site a, uint64_t b)
{
  Site constant = importer_constant(importer, REP_I64, b);
  return importer_add(
      importer, (Op){.code = OP_BINARY, .rep = REP_I64, .which = opcode, .a = a, .b = constant});
}

static void transfer_in_loop(Importer *importer, Transfer transfer, LLVMTypeRef element, Site bytes)
{
  static const Scalars counter_shape = {.count = 1, .reps = {REP_I64}};
  uint64_t size = LLVMABISizeOfType(importer->layout, element);
  uint32_t counter = importer_new_slots(importer, &counter_shape);
  uint32_t again = importer_new_label(importer);
  uint32_t done = importer_new_label(importer);
  Value offset = value_of(importer_constant(importer, REP_I64, 0));
  importer_set_slots(importer, counter, &offset);
  importer_jump(importer, again);

  importer_place_label(importer, again);
  offset = importer_get_slots(importer, counter, &counter_shape);
  Op ended = {
      .code = OP_COMPARE, .rep = REP_I1, .which = LLVMIntUGE, .a = offset.scalars[0], .b = bytes};
  importer_branch(importer, importer_add(importer, ended), done);
  Op index = {
      .code = OP_INDEX, .rep = REP_I64, .a = transfer.to, .b = offset.scalars[0], .number = 1};
  transfer.to = importer_add(importer, index);
  index.a = transfer.from;
  transfer.from = transfer.from ? importer_add(importer, index) : 0;
  transfer.to_how.number = transfer.from_how.number = 1;
  transfer_one(importer, &transfer, element);
  offset = value_of(add_binary(importer, LLVMAdd, offset.scalars[0], size));
  importer_set_slots(importer, counter, &offset);
  importer_jump(importer, again);
  importer_place_label(importer, done);
}

/* The widest integer that no scalar of the type is smaller than. */
static LLVMTypeRef unit_of(Importer *importer, LLVMTypeRef type)
{
  Scalars shape = import_scalars(importer, type);
  unsigned size = shape.count ? 8 : 1;
  for (unsigned i = 0; i < MIN(shape.count, MAX_SCALARS); i++)
    size = MIN(size, rep_size(shape.reps[i]));
  return LLVMIntTypeInContext(importer->context, 8 * size);
}

static void transfer_typed(Importer *importer, const Transfer *transfer, LLVMTypeRef type)
{
  if (import_scalars(importer, type).count <= MAX_SCALARS / 4) {
    transfer_one(importer, transfer, type);
    return;
  }
  Site bytes = importer_constant(importer, REP_I64, LLVMABISizeOfType(importer->layout, type));
  transfer_in_loop(importer, *transfer, unit_of(importer, type), bytes);
}

void import_copy(Importer *importer, Site to, Site from, LLVMTypeRef type)
{
  Transfer transfer = {.to = to, .from = from, .to_how.number = 1, .from_how.number = 1};
  transfer.from_how.copy_alignment = sizeof(uint64_t); /* both sides have the same layout */
  transfer_typed(importer, &transfer, type);
}

/* Pointers have no types, but what they were made from often has. Nullable. */
static LLVMTypeRef pointee_type(LLVMValueRef pointer)
{
  if (LLVMIsAAllocaInst(pointer))
    return LLVMGetAllocatedType(pointer);
  if (LLVMIsAGlobalVariable(pointer))
    return LLVMGlobalGetValueType(pointer);
  if (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMAddrSpaceCast)
    return pointee_type(LLVMGetOperand(pointer, 0));
  if (!LLVMIsAGetElementPtrInst(pointer))
    return NULL;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
  for (int i = 2; i < LLVMGetNumOperands(pointer); i++)
    type =
        LLVMGetTypeKind(type) == LLVMStructTypeKind
            ? LLVMStructGetTypeAtIndex(type, LLVMConstIntGetZExtValue(LLVMGetOperand(pointer, i)))
            : LLVMGetElementType(type);
  return type;
}

static Op argument_manner(LLVMValueRef call, unsigned index)
{
  LLVMAttributeRef align =
      LLVMGetCallSiteEnumAttribute(call, index + 1, LLVMGetEnumAttributeKindForName("align", 5));
  return (Op){.number = align ? LLVMGetEnumAttributeValue(align) : 1,
              .is_volatile = !LLVMIsNull(LLVMGetOperand(call, 3))};
}

void import_block_transfer(Importer *importer, LLVMValueRef call, bool is_fill)
{
  if (is_fill && !LLVMIsAConstantInt(LLVMGetOperand(call, 1))) {
    importer_refuse(importer, "memset with a value that is not a constant is not supported.");
    return;
  }
  Transfer transfer = {.to = import_operand(importer, call, 0),
                       .from = is_fill ? 0 : import_operand(importer, call, 1),
                       .filler = is_fill ? LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1)) : 0,
                       .to_how = argument_manner(call, 0),
                       .from_how = argument_manner(call, 1)};
  transfer.from_how.copy_alignment =
      MIN(MIN(transfer.to_how.number, transfer.from_how.number), sizeof(uint64_t));
  LLVMValueRef length = LLVMGetOperand(call, 2);
  uint64_t bytes = LLVMIsAConstantInt(length) ? LLVMConstIntGetZExtValue(length) : 0;
  for (unsigned side = 0; bytes && side < (is_fill ? 1 : 2); side++) {
    LLVMTypeRef type = pointee_type(LLVMGetOperand(call, side));
    if (type && LLVMABISizeOfType(importer->layout, type) == bytes) {
      transfer_typed(importer, &transfer, type);
      return;
    }
  }

  bool in_words = bytes ? bytes % 4 == 0 : transfer.to_how.number >= 4;
  LLVMTypeRef unit = LLVMIntTypeInContext(importer->context, in_words ? 32 : 8);
  if (bytes)
    transfer_typed(importer, &transfer, LLVMArrayType2(unit, in_words ? bytes / 4 : bytes));
  else
    transfer_in_loop(importer, transfer, unit,
                     importer_resize(importer, import_operand(importer, call, 2), REP_I64, false));
}
